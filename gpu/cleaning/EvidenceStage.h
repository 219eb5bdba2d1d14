// Projects each point of a scan into the images of its observers, and counts what they saw there.
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "gpu/projection/Projection.h"
#include "gpu/spatial/BlockBox.h"

namespace rangeloom {

// Turns the keys of a scan's range image into the image that it offers as an observer.
struct BuildVisibilityImage {
    const Key* keys;
    int width, height;
    int fineColumns, coarseColumns; // to each side; at most the width
    VisibilityPixel* image;
    bool isFullTurn; // so that its columns wrap around
};

struct GatherEvidence {
    PointArrays points;
    Projection projection; // every observer's, but for the frame; its range limit is their reach
    const Observer* observers;
    int observerCount;
    float marginM;
    Evidence* evidence; // padded to whole blocks
};

template <class System>
void execute(System& system, const BuildVisibilityImage& stage)
{
    system.forEach(std::int64_t(stage.width) * stage.height, [stage] RL_DEVICE(std::int64_t i) {
        const int row = int(i) / stage.width, column = int(i) % stage.width;
        Key least = emptyKey, coarse = emptyKey;
        for (int step = -stage.coarseColumns; step <= stage.coarseColumns; ++step) {
            const int c = column + step, wrapped = c < 0              ? c + stage.width
                                                   : c >= stage.width ? c - stage.width
                                                                      : c;
            if (wrapped != c && !stage.isFullTurn)
                continue;
            const auto at = [&](int r) { return stage.keys[r * stage.width + wrapped]; };
            const Key here =
                lesser(at(row), lesser(at(greater(row - 1, 0)), at(lesser(row + 1, stage.height - 1))));
            coarse = lesser(coarse, here);
            least = greater(step, -step) <= stage.fineColumns ? lesser(least, here) : least;
        }
        stage.image[i] = {VisibilityPixel::of(stage.keys[i]), VisibilityPixel::of(least),
                          VisibilityPixel::of(coarse), 0};
    });
}

template <ProjectionKind Kind, class System>
void gatherEvidence(System& system, const GatherEvidence& stage)
{
    const auto workers = stage.points.blocks() * (blockPoints / System::stepLanes);
    system.forEachWorker(workers, [stage] RL_DEVICE(int worker) {
        constexpr int lanes = System::stepLanes;
        constexpr float marginShare = 0.01f; // the margin grows by 1% of the range
        const std::size_t first = std::size_t(worker) * lanes;
        const auto points = System::load(stage.points, first);
        BlockBox box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}, 0};
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            box.include(points[lane]);
        const float marginCm = 100 * stage.marginM;
        Projection projection = stage.projection;
        std::uint16_t through[lanes] = {}, confirmed[lanes] = {}, occluded[lanes] = {}, inReach[lanes] = {};
        for (int w = 0; w < stage.observerCount; ++w) {
            projection.frame = stage.observers[w].frame;
            if (!box.mayBeWithin(projection.maxSquared, projection.frame.position))
                continue;
            // Three loops, because the CPU's compiler vectorises the first and the last only if they are
            // separate.
            int pixels[lanes];
            float squared[lanes];
            VisibilityPixel seen[lanes];
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                const Hit hit = locate<Kind>(projection, points[lane]);
                pixels[lane] = hit.pixel;
                squared[lane] = hit.squaredRange;
                inReach[lane] += hit.squaredRange < projection.maxSquared;
            }
            const VisibilityPixel* image = stage.observers[w].image;
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                seen[lane] = image[greater(pixels[lane], 0)];
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                const float own = seen[lane].own, least = seen[lane].least, coarse = seen[lane].coarse;
                const float range = 100 * sqrtf(squared[lane]), margin = fmaf(range, marginShare, marginCm);
                const int observed = int(pixels[lane] >= 0) & int(least < VisibilityPixel::none);
                const int nearer = range < least - margin;
                const int same = lesser(fabsf(range - least), fabsf(range - own)) <= margin;
                const int besideIt = fabsf(range - coarse) <= margin;
                through[lane] += observed & nearer & ~besideIt;
                confirmed[lane] += observed & (nearer ? besideIt : same);
                occluded[lane] += observed & ~nearer & ~same;
            }
        }
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const int unobserved = inReach[lane] - through[lane] - confirmed[lane] - occluded[lane];
            stage.evidence[first + lane] = {through[lane], confirmed[lane], occluded[lane],
                                            std::uint16_t(unobserved)};
        }
    });
}

template <class System>
void execute(System& system, const GatherEvidence& stage)
{
    if (stage.projection.kind == ProjectionKind::Beams)
        gatherEvidence<ProjectionKind::Beams>(system, stage);
    else
        gatherEvidence<ProjectionKind::Even>(system, stage);
}

RL_STAGE(BuildVisibilityImage);
RL_STAGE(GatherEvidence);

} // namespace rangeloom
