// What other scans say about each point of a scan. A witness that measured beyond a point saw through
// it; one that measured nearer could not see it, which says nothing about whether it was there.
#pragma once

#include "gpu/stages/Lens.h"

namespace rl {

// Numbers of witnesses.
struct alignas(8) Evidence {
    std::uint16_t seenThrough, confirmed, occluded, unobserved;
};

// What a witness measured in one direction, in centimetres, so that it is one 8-byte load.
struct alignas(8) Testimony {
    static constexpr std::uint16_t none = 0xFFFF;
    std::uint16_t own;    // in the pixel itself
    std::uint16_t least;  // of the pixels around it, which absorbs beam spacing and usual pose error
    std::uint16_t coarse; // the least of more columns, where a thin pole lands under a worse pose
    std::uint16_t unused;

    static RL_SHARED std::uint16_t of(Key key)
    {
        return key == emptyKey ? none : std::uint16_t(lesser(100 * rangeOf(key) + 0.5f, none - 1.f));
    }
};

// Turns a scan's keys into testimony.
struct Testify {
    const Key* keys;
    int width, height;
    int fineColumns, coarseColumns; // to each side; at most the width
    Testimony* image;
};

struct Witness {
    SensorFrame frame; // from the coordinates of the scan that is judged
    const Testimony* image;
};

struct GatherEvidence {
    Points points;

    Lens lens; // every witness's, but for the frame; its range limit is their reach
    const Witness* witnesses;
    int witnessCount;
    float marginM;
    Evidence* evidence; // padded to whole blocks
};

template <class System>
void execute(System& system, const Testify& stage)
{
    system.forEach(std::int64_t(stage.width) * stage.height, [stage] RL_DEVICE(std::int64_t i) {
        const int row = int(i) / stage.width, column = int(i) % stage.width;
        Key least = emptyKey, coarse = emptyKey;
        for (int step = -stage.coarseColumns; step <= stage.coarseColumns; ++step) {
            const int c = column + step, wrapped = c < 0              ? c + stage.width
                                                   : c >= stage.width ? c - stage.width
                                                                      : c;
            const auto at = [&](int r) { return stage.keys[r * stage.width + wrapped]; };
            const Key here =
                lesser(at(row), lesser(at(greater(row - 1, 0)), at(lesser(row + 1, stage.height - 1))));
            coarse = lesser(coarse, here);
            least = greater(step, -step) <= stage.fineColumns ? lesser(least, here) : least;
        }
        stage.image[i] = {Testimony::of(stage.keys[i]), Testimony::of(least), Testimony::of(coarse), 0};
    });
}

template <LensKind Kind, class System>
void gather(System& system, const GatherEvidence& stage)
{
    system.forEachWorker(stage.points.blocks() * (blockPoints / System::stepLanes), [stage] RL_DEVICE(
                                                                                        int worker) {
        constexpr int lanes = System::stepLanes;
        constexpr float marginShare = 0.01f;
        const std::size_t first = std::size_t(worker) * lanes;
        const auto points = System::load(stage.points, first);
        Block box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}, 0};
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            box.include(points[lane]);
        const float marginCm = 100 * stage.marginM;
        Lens lens = stage.lens;
        std::uint16_t through[lanes] = {}, confirmed[lanes] = {}, occluded[lanes] = {}, inReach[lanes] = {};
        for (int w = 0; w < stage.witnessCount; ++w) {
            lens.frame = stage.witnesses[w].frame;
            if (!(box.squaredDistanceTo(lens.frame.position) < 1.001f * lens.maxSquared))
                continue;
            // Three loops, as the CPU's compiler vectorises the first and the last only when they stand
            // apart.
            int pixels[lanes];
            float squared[lanes];
            Testimony said[lanes];
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                const Hit hit = locate<Kind>(lens, points[lane], 0);
                pixels[lane] = hit.pixel;
                squared[lane] = hit.squaredRange;
                inReach[lane] += hit.squaredRange < lens.maxSquared;
            }
            const Testimony* image = stage.witnesses[w].image;
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                said[lane] = image[greater(pixels[lane], 0)];
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                const float own = said[lane].own, least = said[lane].least, coarse = said[lane].coarse;
                const float range = 100 * sqrtf(squared[lane]), margin = fmaf(range, marginShare, marginCm);
                const int observed = int(pixels[lane] >= 0) & int(least < Testimony::none);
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
    if (stage.lens.kind == LensKind::Beams)
        gather<LensKind::Beams>(system, stage);
    else
        gather<LensKind::Even>(system, stage);
}

} // namespace rl
