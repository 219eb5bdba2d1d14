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
    KeyImages images;         // its resolve counters are zero
    ImagesView out;           // in the backend's memory, with `range`, `index` and `planeStride` set
    const ExactFrame* frames; // of each image, for its coordinates; null takes its source's, in float32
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

// A GPU lets these leave its cache first, since the keys and the points are still needed.
template <class T>
RL_HOST_DEVICE void storeResult(T* at, T value)
{
#ifdef __CUDA_ARCH__
    __stcs(at, value);
#else
    *at = value;
#endif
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
            storeResult(range + k * Step, rangeOf(own[k])), storeResult(index + k * Step, indices[k]);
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

// A warp takes a run of pixels, in steps of 32. A CPU thread takes a longer one, in steps of 1.
template <class System>
struct PixelRuns {
    static constexpr int team = System::chunk == 1 ? 32 : 1, run = System::chunk == 1 ? 128 : System::chunk;
};

// Calls `alsoResolve(image, begin, size)` for each worker's part of a run, while its keys are in the cache.
template <class System, class AlsoResolve>
void resolveKeys(System& system, const KeyImages& images, PointOrder order, const ImagesView& out,
                 const AlsoResolve& alsoResolve)
{
    constexpr int team = PixelRuns<System>::team, run = PixelRuns<System>::run;
    const int runs = (images.pixels + run - 1) / run, count = images.images * runs * team;
    system.forEachShare(
        count, 1, [count] RL_DEVICE { return count; },
        [images, order, out, runs, alsoResolve] RL_DEVICE(BlockRange share) {
            for (int taken = share.first; taken < share.end; taken += share.step) {
                // A GPU starts with the last image, which is still in its cache.
                const int item = team == 1 ? taken : (share.end - 1 - taken) ^ (team - 1);
                const int image = item / team / runs,
                          begin = (item / team - image * runs) * run + item % team;
                const int size = lesser(int(run), images.pixels - begin);
                const std::int64_t first = std::int64_t(image) * images.pixels + begin;
                alsoResolve(image, begin, size);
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

struct ResolveNothingMore {
    RL_HOST_DEVICE void operator()(int, int, int) const {}
};

// Fetches each pixel's point and its intensity. Fetching, turning and storing are separate loops, so that a
// GPU's loads do not wait for each other and the CPU vectorises the rest.
template <class System, class Sources>
struct ResolveWinners {
    static constexpr int step = PixelRuns<System>::team,
                         lanes = step == 1 ? 256 : PixelRuns<System>::run / step;

    Resolve<Sources> stage;

    RL_HOST_DEVICE void operator()(int image, int begin, int size) const
    {
        for (int done = 0; done < size; done += lanes * step)
            resolveLanes(image, begin + done, lesser(int(lanes), (size - done + step - 1) / step));
    }

    // Calls `work(lane)` for the first `count` lanes, in the form that each compiler does best with.
    template <class Work>
    static RL_HOST_DEVICE void forLanes(int count, const Work& work)
    {
        RL_UNROLL
        for (int lane = 0; lane < (step == 1 ? count : lanes); ++lane) {
            if (step == 1 || lane < count)
                work(lane);
        }
    }

    RL_HOST_DEVICE void resolveLanes(int image, int begin, int count) const
    {
        const auto source = stage.sources[image];
        const ImagesView& out = stage.out;
        const Key* keys = stage.images.keysOf(image) + begin;
        int places[lanes];
        float x[lanes], y[lanes], z[lanes], intensity[lanes];
        // No fetch is behind a branch, which the CPU would mispredict and a GPU would wait at: an empty pixel
        // fetches the first point, and so does a GPU's lane that is past the end.
        const int fetching = step == 1 ? count : int(lanes);
        forLanes(fetching,
                 [&](int k) { places[k] = k < count ? indexOf(keys[std::ptrdiff_t(k) * step]) : -1; });
        source.withReader(out.intensity != nullptr, [&](const auto& read) {
            forLanes(fetching, [&](int k) {
                const Quad point = read(greater(places[k], 0));
                x[k] = point.x, y[k] = point.y, z[k] = point.z, intensity[k] = point.intensity;
            });
        });
        const auto turn = [&](const auto& frame) {
            forLanes(fetching, [&](int k) {
                const Vec3 point = frame(Vec3{x[k], y[k], z[k]});
                const bool isEmpty = places[k] < 0; // adding 0 turns -0 into the 0 that a file has
                x[k] = isEmpty ? notANumber : point.x + 0.f;
                y[k] = isEmpty ? notANumber : point.y + 0.f;
                z[k] = isEmpty ? notANumber : point.z + 0.f;
                intensity[k] = isEmpty ? notANumber : intensity[k];
            });
        };
        if (stage.frames)
            turn(ExactFrame(stage.frames[image]));
        else
            turn(source.frame);

        const auto storePlane = [&](float* planes, const float* values) {
            if (planes)
                forLanes(count, [&, to = planes + image * out.planeStride + begin](int k) {
                    storeResult(to + std::ptrdiff_t(k) * step, values[k]);
                });
        };
        storePlane(out.x, x), storePlane(out.y, y), storePlane(out.z, z),
            storePlane(out.intensity, intensity);
        if (out.xyz) {
            float* to = out.xyz + 3 * (std::int64_t(image) * stage.images.pixels + begin);
            forLanes(count, [&](int k) { store(to, k * step, {x[k], y[k], z[k]}); });
        }
    }
};

template <class System, class Sources>
void resolveNormals(System& system, const Resolve<Sources>& stage)
{
    forEachChunk(system, stage.images.images, stage.images.pixels,
                 [stage] RL_DEVICE(int image, std::int64_t begin, std::int64_t end) {
                     const auto source = stage.sources[image];
                     DepthImageOf<decltype(source.points)> depth{source.points, stage.projection,
                                                                 stage.images.keysOf(image)};
                     depth.projection.frame = source.frame;
                     for (int pixel = int(begin); pixel < end; ++pixel)
                         store(stage.out.normals, std::int64_t(image) * stage.images.pixels + pixel,
                               normalAt(depth, pixel));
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
    const PixelSplitter splitter = PixelSplitter::of(stage.projection.width);
    forEachChunk(system, stage.sourceCount, stage.mostPoints,
                 [stage, splitter] RL_DEVICE(int image, std::int64_t begin, std::int64_t end) {
                     const auto source = stage.sources[image];
                     Projection projection = stage.projection;
                     projection.frame = source.frame;
                     std::int32_t* pixels = stage.pixels + 2 * source.pointsBefore;
                     for (std::int64_t i = begin; i < lesser(end, source.points.count); ++i) {
                         const std::int64_t index = source.points.indexAt(int(i));
                         splitter.store(source.locate(projection, i).pixel, pixels + 2 * index);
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

// A team adds up the slots of each image.
template <class System, class Sources>
void resolveCounts(System& system, const Resolve<Sources>& stage)
{
    constexpr int team = PixelRuns<System>::team;
    const int count = stage.images.images * team;
    system.forEachShare(
        count, System::chunk, [count] RL_DEVICE { return count; },
        [stage] RL_DEVICE(BlockRange share) {
            for (int item = share.first; item < share.end; item += share.step) {
                const int image = item / team;
                Counters own{};
                for (int slot = item % team; slot < 2 * counterSlots; slot += team)
                    own.add(stage.images.accumulateCounters(image)[slot]);
                const Counters sum{System::sumOverWarp(own.kept), System::sumOverWarp(own.outside),
                                   System::sumOverWarp(own.invalid)};
                const auto source = stage.sources[image];
                if (item % team == 0)
                    stage.out.counts[image] =
                        countsOf(sum, source.firstIndex + source.points.count, stage.sources.padding());
            }
        });
}

template <class System, class Sources>
void execute(System& system, const Resolve<Sources>& stage)
{
    if (stage.out.xyz || stage.out.x || stage.out.y || stage.out.z || stage.out.intensity)
        resolveKeys(system, stage.images, stage.sources.order(), stage.out,
                    ResolveWinners<System, Sources>{stage});
    else
        resolveKeys(system, stage.images, stage.sources.order(), stage.out, ResolveNothingMore());
    if (stage.out.normals)
        resolveNormals(system, stage);
    if (stage.out.pixels)
        execute(system, LocatePoints<Sources>{stage.sources, stage.images.images / stage.projection.layers,
                                              stage.mostPoints, stage.projection, stage.out.pixels});
    if (stage.out.counts)
        resolveCounts(system, stage);
}

RL_STAGE(LocatePoints<ResidentSource>);
RL_STAGE(LocatePoints<StridedSources>);
RL_STAGE(Resolve<ResidentSource>);
RL_STAGE(Resolve<StridedSources>);

} // namespace rangeloom
