// Clear, then project: every point offers its key to its pixel, which keeps the least.
// That needs no sort, has no race, and gives the same image in any order.
#pragma once

#include "gpu/stages/Lens.h"

namespace rl {

struct Project {
    Points points;
    const Block* blocks;
    Lens lens;
    Key* keys; // `layers` images; the result is the first
    int teams; // of workers, each of which takes whole blocks
    int layers;
    Tally* tally; // two sets of slots: this stage's, and one that it clears for Resolve
    int* visible; // scratch: a count, then the blocks that may be seen; null where all are
};

RL_SHARED bool mayBeSeen(const Block& block, const Lens& lens)
{
    constexpr float rounding = 1.001f;
    const SensorFrame& frame = lens.frame;
    if (!(block.squaredDistanceTo(frame.position) <= lens.maxSquared * rounding))
        return false;
    if (lens.kind != LensKind::Pinhole)
        return true;
    const Vec3 centre = (block.low + block.high) * 0.5f - frame.position,
               half = (block.high - block.low) * 0.5f;
    const Vec3 across = frame.forward * (0.5f * float(lens.width + 2) / lens.focalPx);
    const Vec3 upright = frame.forward * (0.5f * float(lens.height + 2) / lens.focalPx);
    const Vec3 sides[] = {across + frame.left, across - frame.left, upright + frame.up, upright - frame.up};
    for (const Vec3& inward : sides) {
        if (inward.dot(centre) + rounding * inward.magnitudes().dot(half) < 0)
            return false;
    }
    return true;
}

template <class System>
void clear(System& system, const Project& stage)
{
    const std::int64_t keys = std::int64_t(stage.layers) * stage.lens.pixels();
    constexpr std::int64_t tallies = std::int64_t(2) * tallySlots;
    system.forEach(greater(keys, tallies), [stage, keys] RL_DEVICE(std::int64_t i) {
        if (i < keys)
            stage.keys[i] = emptyKey;
        if (i < tallies)
            stage.tally[i] = {};
        if (i == 0 && stage.visible)
            *stage.visible = 0;
    });
}

template <class System>
void cull(System& system, const Project& stage)
{
    system.tally(stage.points.blocks(), stage.tally, [stage] RL_DEVICE(std::int64_t i, Tally & tally) {
        const Block block = stage.blocks[i];
        if (mayBeSeen(block, stage.lens)) {
            stage.visible[1 + System::atomicAdd(stage.visible, 1)] = int(i);
        } else {
            tally.invalid += block.invalid;
            tally.outside += blockPoints - block.invalid;
        }
    });
}

template <LensKind Kind, class System>
void scatter(System& system, const Project& stage)
{
    system.forEachWorker(stage.teams * System::teamSize, [stage] RL_DEVICE(int worker) {
        constexpr int lanes = System::lanes;
        const Project own = stage; // a copy that the compiler knows no store can change
        const int team = worker / System::teamSize;
        Key* keys = own.keys + (System::privateLayers ? std::int64_t(team) * own.lens.pixels() : 0);
        const Share share =
            System::share(team, own.teams, own.visible ? own.visible[0] : own.points.blocks());
        std::uint32_t outside = 0, invalid = 0;
        for (int i = share.first; i < share.end; i += share.step) {
            const std::uint32_t block = own.visible ? own.visible[1 + i] : i;
            const std::size_t first = block * blockPoints + worker % System::teamSize * lanes;
            const auto points = System::load(own.points, first);
            int pixels[lanes];
            float squared[lanes];
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane) {
                const Hit hit = locate<Kind>(own.lens, points[lane], first + lane);
                pixels[lane] = hit.pixel;
                squared[lane] = hit.squaredRange;
                outside += hit.pixel == outsidePixel;
                invalid += hit.pixel == invalidPixel;
            }
            System::keepLeast(keys, pixels, squared, std::uint32_t(first));
        }
        System::count(System::slotOf(own.tally, worker).outside, outside);
        System::count(System::slotOf(own.tally, worker).invalid, invalid);
    });
}

template <class System>
void mergeLayers(System& system, const Project& stage)
{
    system.forEach(stage.lens.pixels(), [stage] RL_DEVICE(std::int64_t i) {
        Key least = stage.keys[i];
        for (std::int64_t layer = 1; layer < stage.layers; ++layer)
            least = lesser(least, stage.keys[layer * stage.lens.pixels() + i]);
        stage.keys[i] = least;
    });
}

template <class System>
void execute(System& system, const Project& stage)
{
    clear(system, stage);
    if (stage.visible)
        cull(system, stage);
    switch (stage.lens.kind) {
    case LensKind::Even:
        scatter<LensKind::Even>(system, stage);
        break;
    case LensKind::Beams:
        scatter<LensKind::Beams>(system, stage);
        break;
    case LensKind::Rings:
        scatter<LensKind::Rings>(system, stage);
        break;
    case LensKind::Pinhole:
        scatter<LensKind::Pinhole>(system, stage);
        break;
    }
    if (stage.layers > 1)
        mergeLayers(system, stage);
}

} // namespace rl
