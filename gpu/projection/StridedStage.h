// The tuned projection of a caller's points, read where they lie: a batch of scans, each into its own image.
#pragma once

#include "gpu/projection/AccumulateStage.h"
#include "gpu/projection/ImageSources.h"

namespace rangeloom {

struct AccumulateStrided {
    StridedSources sources; // all of one precision, and all with rings or all without
    Projection projection;  // Even or Beams; the frame is each source's own
    KeyImages target;
    int teamsPerImage;
    std::int32_t* pixels; // if given, it gets every point's row and column, which saves reading them again
    PixelSplitter splitter;
};

// One step of a worker's points.
template <class System>
struct StridedStep {
    float x[System::stepLanes], y[System::stepLanes], z[System::stepLanes];

    RL_HOST_DEVICE Vec3 operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
};

// Points past the end become NaN. Returns how many there are.
template <class Real, Alignment Known, class System>
RL_DEVICE int loadStep(const StridedPoints& points, std::uint32_t first, StridedStep<System>& step)
{
    constexpr int lanes = System::stepLanes;
    const auto count = std::uint32_t(points.count);
    // Two loops, so that the CPU vectorises the second.
    Real x[lanes], y[lanes], z[lanes];
    RL_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
        const std::uint32_t i = lesser(first + lane * System::stridedLaneStep, count - 1);
        if constexpr (Known == Alignment::Quad) {
            const Quad point = points.quadAt<false>(i);
            x[lane] = point.x, y[lane] = point.y, z[lane] = point.z;
        } else {
            x[lane] = valueAt<Real, Known>(points.x, i, points.stride);
            y[lane] = valueAt<Real, Known>(points.y, i, points.stride);
            z[lane] = valueAt<Real, Known>(points.z, i, points.stride);
        }
    }
    int pastEnd = 0;
    RL_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
        const bool exists = first + lane * System::stridedLaneStep < count;
        const Vec3 p = heldPoint(x[lane], y[lane], z[lane], points.origin);
        step.x[lane] = exists ? p.x : notANumber;
        step.y[lane] = p.y;
        step.z[lane] = p.z;
        pastEnd += !exists;
    }
    return pastEnd;
}

template <class Real, class System>
RL_DEVICE int loadAnyStep(const StridedPoints& points, std::uint32_t first, StridedStep<System>& step)
{
    if (sizeof(Real) == sizeof(float) && points.alignment == Alignment::Quad)
        return loadStep<Real, Alignment::Quad>(points, first, step);
    return points.alignment == Alignment::Natural ? loadStep<Real, Alignment::Natural>(points, first, step)
                                                  : loadStep<Real, Alignment::Any>(points, first, step);
}

// `pointsLeft` counts from the step's first point.
template <class System>
RL_DEVICE void storePixels(PixelSplitter splitter, const int* pixels, std::int64_t pointsLeft,
                           std::int32_t* out)
{
    constexpr int step = System::stridedLaneStep;
    const auto lanes = int(lesser<std::int64_t>(System::stepLanes, (pointsLeft + step - 1) / step));
    RL_UNROLL
    for (int lane = 0; lane < (step == 1 ? lanes : System::stepLanes); ++lane) {
        if (step == 1 || lane < lanes)
            splitter.store(pixels[lane], out + std::ptrdiff_t(2) * lane * step);
    }
}

template <ProjectionKind Kind, class Real, class System>
void accumulateStrided(System& system, const AccumulateStrided& stage)
{
    const int workers = stage.target.images * stage.teamsPerImage * System::teamSize;
    const auto work = [stage] RL_DEVICE(int worker) {
        const int image = worker / System::teamSize / stage.teamsPerImage;
        const int team = worker / System::teamSize % stage.teamsPerImage;
        const ImageSource<StridedPoints> source = stage.sources[image];
        Projection projection = stage.projection;
        projection.frame = source.frame;
        Key* keys = stage.target.keysOf(image, System::privateCopies ? team : 0);
        const BlockRange blocks =
            System::blocksOf(team, stage.teamsPerImage, int(blocksFor(source.points.count)));
        constexpr int mostPointsPerPixel = 4; // of a scan
        const Winners winners =
            source.firstIndex + source.points.count <= std::int64_t(mostPointsPerPixel) * stage.target.pixels
                ? Winners::Many
                : Winners::Few;
        Counters missed{};
        for (int block = blocks.first; block < blocks.end; block += blocks.step) {
            for (int lane = 0; lane < System::lanes; lane += System::stepLanes) {
                const std::uint32_t first =
                    std::uint32_t(block) * blockPoints + worker % System::teamSize + lane;
                StridedStep<System> step;
                missed.invalid -= loadAnyStep<Real>(source.points, first, step);
                int ringRows[System::stepLanes];
                RL_UNROLL
                for (int k = 0; k < (Kind == ProjectionKind::Rings ? System::stepLanes : 0); ++k) {
                    const std::uint32_t i = first + k * System::stridedLaneStep;
                    ringRows[k] = i < source.points.count ? source.rings.rowOf(i) : -1;
                }
                int pixels[System::stepLanes];
                offer<Kind, ColumnRule::Edges, TileTest::Off, System::stridedLaneStep, System>(
                    projection, step, ringRows, source.firstIndex + first, {}, nullptr, keys, missed, pixels,
                    winners);
                if (stage.pixels)
                    storePixels<System>(stage.splitter, pixels, source.points.count - first,
                                        stage.pixels + 2 * (source.pointsBefore + first));
            }
        }
        Counters& slot = System::slotOf(stage.target.accumulateCounters(image), worker);
        System::countPerImage(slot.outside, missed.outside);
        System::countPerImage(slot.invalid, missed.invalid);
    };
    system.forEachShare(
        workers, 1, [workers] RL_DEVICE { return workers; },
        [work] RL_DEVICE(BlockRange share) {
            for (int worker = share.first; worker < share.end; worker += share.step)
                work(worker);
        });
}

template <class Real, class System>
void accumulateAnyKind(System& system, const AccumulateStrided& stage)
{
    if (stage.sources.first.rings.first)
        accumulateStrided<ProjectionKind::Rings, Real>(system, stage);
    else if (stage.projection.kind == ProjectionKind::Even)
        accumulateStrided<ProjectionKind::Even, Real>(system, stage);
    else
        accumulateStrided<ProjectionKind::Beams, Real>(system, stage);
}

template <class System>
void execute(System& system, const AccumulateStrided& stage)
{
    if (stage.sources.first.points.precision == Precision::Float32)
        accumulateAnyKind<float>(system, stage);
    else
        accumulateAnyKind<double>(system, stage);
}

RL_STAGE(AccumulateStrided);

} // namespace rangeloom
