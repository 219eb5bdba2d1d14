// From the keys of a batch of images to the arrays of an ImagesView.
#pragma once

#include "gpu/projection/ClearStage.h"
#include "gpu/projection/ImageSources.h"
#include "gpu/projection/Normals.h"

namespace rangeloom {

template <class Sources>
struct Resolve {
    Sources sources;
    std::int64_t mostPoints; // of any one source
    Projection projection;
    KeyImages images; // its resolve counters are zero
    ImagesView out;   // in the backend's memory, with `range`, `index` and `planeStride` set
};

// Splits `count` items of each image into chunks, and calls `work(image, begin, end)` for each chunk.
template <class System, class Work>
void forEachChunk(System& system, int images, std::int64_t count, const Work& work)
{
    constexpr std::int64_t mostWorkers = 1 << 29;
    const std::int64_t chunk = greater<std::int64_t>(System::chunk, images * count / mostWorkers + 1);
    const auto chunks = int((count + chunk - 1) / chunk);
    system.forEachWorker(images * chunks, [work, count, chunk, chunks] RL_DEVICE(int worker) {
        const std::int64_t begin = worker % chunks * chunk;
        work(worker / chunks, begin, lesser(count, begin + chunk));
    });
}

// The range and the place are both in the key. Takes every `Step`-th of `size` pixels, which are no more than
// `Most`, and returns how many are filled.
template <int Most, int Step>
RL_HOST_DEVICE std::uint32_t resolveRun(const Key* keys, int size, PointOrder order, float* range,
                                        std::int32_t* index)
{
    std::uint32_t kept = 0;
#ifdef __CUDA_ARCH__ // all the loads come before the first store, so that they do not wait for each other
    Key own[Most];
    int indices[Most];
    RL_UNROLL
    for (int k = 0; k < Most; ++k)
        own[k] = k * Step < size ? keys[k * Step] : emptyKey;
    RL_UNROLL
    for (int k = 0; k < Most; ++k)
        indices[k] = order.indexAt(indexOf(own[k]));
    RL_UNROLL
    for (int k = 0; k < Most; ++k) {
        if (k * Step < size)
            range[k * Step] = rangeOf(own[k]), index[k * Step] = indices[k];
        kept += indices[k] >= 0;
    }
#else
    for (int i = 0; i < size; i += Step) {
        const Key key = keys[i];
        range[i] = rangeOf(key);
        index[i] = indexOf(key);
        kept += indexOf(key) >= 0;
    }
    for (int i = 0; order.indices && i < size; i += Step)
        index[i] = order.indexAt(index[i]);
#endif
    return kept;
}

template <class System>
void resolveKeys(System& system, const KeyImages& images, PointOrder order, const ImagesView& out)
{
    // A warp takes a run of pixels, in steps of 32. A CPU thread takes a longer one, in steps of 1.
    constexpr int team = System::chunk == 1 ? 32 : 1, run = System::chunk == 1 ? 128 : System::chunk;
    const int runs = (images.pixels + run - 1) / run, count = images.images * runs * team;
    system.forEachShare(
        count, 1, [count] RL_DEVICE { return count; },
        [images, order, out, runs] RL_DEVICE(BlockRange share) {
            for (int item = share.first; item < share.end; item += share.step) {
                const int image = item / team / runs,
                          begin = (item / team - image * runs) * run + item % team;
                const int size = lesser(int(run), images.pixels - begin);
                const std::int64_t first = std::int64_t(image) * images.pixels + begin;
                const std::uint32_t kept = resolveRun<run / team, team>(
                    images.keys + first, size, order, out.range + image * out.planeStride + begin,
                    out.index + first);
                System::countPerImage(System::slotOf(images.resolveCounters(image), item).kept, kept);
            }
        });
}

RL_HOST_DEVICE void store(float* array, std::int64_t i, Vec3 value)
{
    array[3 * i] = value.x;
    array[3 * i + 1] = value.y;
    array[3 * i + 2] = value.z;
}

// What has to be fetched from each pixel's point.
template <class System, class Sources>
void resolveWinners(System& system, const Resolve<Sources>& stage)
{
    forEachChunk(system, stage.images.images, stage.images.pixels,
                 [stage] RL_DEVICE(int image, std::int64_t begin, std::int64_t end) {
                     const auto source = stage.sources[image];
                     DepthImageOf<decltype(source.points)> depth{source.points, stage.projection,
                                                                 stage.images.keysOf(image)};
                     depth.projection.frame = source.frame;
                     for (int pixel = int(begin); pixel < end; ++pixel) {
                         const std::int64_t at = std::int64_t(image) * stage.images.pixels + pixel;
                         const int place = indexOf(depth.keys[pixel]);
                         const std::int64_t inPlane = image * stage.out.planeStride + pixel;
                         const Vec3 point = depth.pointOf(place);
                         if (stage.out.xyz)
                             store(stage.out.xyz, at, point);
                         if (stage.out.x)
                             stage.out.x[inPlane] = point.x;
                         if (stage.out.y)
                             stage.out.y[inPlane] = point.y;
                         if (stage.out.z)
                             stage.out.z[inPlane] = point.z;
                         if (stage.out.intensity)
                             stage.out.intensity[inPlane] =
                                 place < 0 ? notANumber : source.intensity[source.points.indexAt(place)];
                         if (stage.out.normals)
                             store(stage.out.normals, at, normalAt(depth, pixel));
                     }
                 });
}

// The row and the column of every point, or -1 twice.
template <class Sources>
struct LocatePoints {
    Sources sources;
    int sourceCount;
    std::int64_t mostPoints;
    Projection projection;
    std::int32_t* pixels;
};

template <class System, class Sources>
void execute(System& system, const LocatePoints<Sources>& stage)
{
    forEachChunk(system, stage.sourceCount, stage.mostPoints,
                 [stage] RL_DEVICE(int image, std::int64_t begin, std::int64_t end) {
                     const auto source = stage.sources[image];
                     Projection projection = stage.projection;
                     projection.frame = source.frame;
                     std::int32_t* pixels = stage.pixels + 2 * source.pointsBefore;
                     for (std::int64_t i = begin; i < lesser(end, source.points.count); ++i) {
                         const int pixel = source.locate(projection, i).pixel;
                         const std::int64_t index = source.points.indexAt(int(i));
                         pixels[2 * index] = pixel < 0 ? -1 : pixel / projection.width;
                         pixels[2 * index + 1] = pixel < 0 ? -1 : pixel % projection.width;
                     }
                 });
}

// Over both sets of one image's slots.
RL_HOST_DEVICE Counters sumCounters(const Counters* slots)
{
    Counters sum{};
    for (int i = 0; i < 2 * counterSlots; ++i)
        sum.add(slots[i]);
    return sum;
}

// Hidden points are not counted one by one: they are the rest. `padding` was counted as invalid.
RL_HOST_DEVICE Counts countsOf(const Counters& sum, std::int64_t points, std::int64_t padding)
{
    const std::int64_t invalid = sum.invalid - padding;
    return {sum.kept, points - sum.kept - sum.outside - invalid, sum.outside, invalid};
}

template <class System, class Sources>
void execute(System& system, const Resolve<Sources>& stage)
{
    resolveKeys(system, stage.images, stage.sources.order(), stage.out);
    if (stage.out.xyz || stage.out.x || stage.out.y || stage.out.z || stage.out.intensity ||
        stage.out.normals)
        resolveWinners(system, stage);
    if (stage.out.pixels)
        execute(system, LocatePoints<Sources>{stage.sources, stage.images.images / stage.projection.layers,
                                              stage.mostPoints, stage.projection, stage.out.pixels});
    if (!stage.out.counts)
        return;
    system.forEach(stage.images.images, [stage] RL_DEVICE(std::int64_t image) {
        const auto source = stage.sources[int(image)];
        stage.out.counts[image] = countsOf(sumCounters(stage.images.accumulateCounters(int(image))),
                                           source.firstIndex + source.points.count, stage.sources.padding());
    });
}

RL_STAGE(LocatePoints<ResidentSource>);
RL_STAGE(Resolve<ResidentSource>);
RL_STAGE(Resolve<StridedSources>);

} // namespace rangeloom
