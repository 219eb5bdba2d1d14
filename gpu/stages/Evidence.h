// What other scans say about each point of a scan. A witness that measured beyond a point saw through
// it; one that measured nearer could not see it, which says nothing about whether it was there.
#pragma once

#include "gpu/stages/Lens.h"

namespace rl {

// Numbers of witnesses.
struct alignas(8) Evidence {
    std::uint16_t seenThrough, confirmed, occluded, unobserved;
};

// Turns a scan's keys into two floats a pixel: its own range (-1 if empty), and the least range in
// the pixels around it (infinity if all are empty), which absorbs pose error and beam spacing.
struct Testify {
    const Key* keys;
    int width, height, columnRadius;
    float* ranges;
};

struct Witness {
    SensorFrame frame; // from the coordinates of the scan that is judged
    const float* ranges;
};

struct GatherEvidence {
    Points points;
    const Block* blocks;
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
        Key least = emptyKey;
        for (int c = column - stage.columnRadius; c <= column + stage.columnRadius; ++c) {
            const int wrapped = c < 0 ? c + stage.width : c >= stage.width ? c - stage.width : c;
            for (int r = greater(row - 1, 0); r <= lesser(row + 1, stage.height - 1); ++r)
                least = lesser(least, stage.keys[r * stage.width + wrapped]);
        }
        stage.ranges[2 * i] = rangeOf(stage.keys[i]);
        stage.ranges[2 * i + 1] = least == emptyKey ? infinity : rangeOf(least);
    });
}

template <LensKind Kind, class System>
void gather(System& system, const GatherEvidence& stage)
{
    system.forEachWorker(stage.points.blocks() * System::teamSize, [stage] RL_DEVICE(int worker) {
        constexpr int lanes = System::lanes;
        constexpr float marginShare = 0.01f;
        const int block = worker / System::teamSize;
        const std::size_t first = std::size_t(block) * blockPoints + worker % System::teamSize * lanes;
        const Block box = stage.blocks[block];
        const auto points = System::load(stage.points, first);
        const float marginM = stage.marginM;
        Lens lens = stage.lens;
        int through[lanes] = {}, confirmed[lanes] = {}, occluded[lanes] = {}, inReach[lanes] = {};
        for (int w = 0; w < stage.witnessCount; ++w) {
            lens.frame = stage.witnesses[w].frame;
            if (!(box.squaredDistanceTo(lens.frame.position) < 1.001f * lens.maxSquared))
                continue;
            const float* __restrict ranges = stage.witnesses[w].ranges;
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                const Hit hit = locate<Kind>(lens, points[lane], 0);
                const int at = 2 * greater(hit.pixel, 0);
                const float own = ranges[at], least = ranges[at + 1];
                const float range = sqrtf(hit.squaredRange), margin = fmaf(range, marginShare, marginM);
                const bool observed = (hit.pixel >= 0) & (least < infinity);
                const bool nearer = range < least - margin;
                const bool same = (fabsf(range - own) <= margin) | (fabsf(range - least) <= margin);
                through[lane] += observed & nearer;
                confirmed[lane] += observed & !nearer & same;
                occluded[lane] += observed & !nearer & !same;
                inReach[lane] += hit.squaredRange < lens.maxSquared;
            }
        }
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const int unobserved = inReach[lane] - through[lane] - confirmed[lane] - occluded[lane];
            stage.evidence[first + lane] = {std::uint16_t(through[lane]), std::uint16_t(confirmed[lane]),
                                            std::uint16_t(occluded[lane]), std::uint16_t(unobserved)};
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
