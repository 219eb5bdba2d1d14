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
    Tally* tally;            // two sets of slots: this stage's, and one that it clears for Resolve
    int* visible;            // scratch: a count, then the blocks that may be seen; null where all are
    std::uint32_t* ceilings; // scratch for scatterInRounds(), which is used unless this is null
};

// Where points come in no order, their scattered reads of the image cost twice what reading them does.
// After a part of them, the farthest depth in each run of pixels is a ceiling that most of the rest fail,
// and the ceilings are few enough to stay in the fastest cache.
constexpr int ceilingPixels = 512, ceilingRounds = 2;

RL_SHARED int ceilingsFor(int pixels)
{
    return (pixels + ceilingPixels - 1) / ceilingPixels;
}

// Some of a cloud's blocks, and the ceilings (bits of squared ranges) that the blocks before them left.
struct Round {
    int first, end;
    const std::uint32_t* ceilings;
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

    const int ceilings = stage.ceilings ? ceilingRounds * ceilingsFor(stage.lens.pixels()) : 0;
    constexpr int each = System::teamSize == 1 ? System::lanes : 1; // a team's stores lie side by side
    const auto workers = int((keys + each - 1) / each);
    system.forEachWorker(workers, [stage, keys, ceilings, workers] RL_DEVICE(int worker) {
        Key* own = stage.keys + std::int64_t(worker) * each;
        const int count = each == 1 ? 1 : int(lesser(std::int64_t(each), keys - std::int64_t(worker) * each));
        for (int i = 0; i < count; ++i)
            own[i] = emptyKey;
        for (int i = worker; i < 2 * tallySlots; i += workers)
            stage.tally[i] = {};
        for (int i = worker; i < ceilings; i += workers)
            stage.ceilings[i] = 0;
        if (worker == 0 && stage.visible)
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

// Offers the keys of the few points from `first` on, and counts those that miss the image.
template <LensKind Kind, bool UnderCeilings, class System>
RL_DEVICE void offer(const Project& stage, const Round& round, Key* keys, std::uint32_t first, Tally& missed)
{
    constexpr int lanes = System::stepLanes;
    const auto points = System::load(stage.points, first);
    int pixels[lanes];
    float squared[lanes];
    typename System::StepCount outside = 0, invalid = 0;
    RL_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
        const Hit hit = locate<Kind>(stage.lens, points[lane], std::int64_t(first) + lane);
        pixels[lane] = hit.pixel;
        squared[lane] = hit.squaredRange;
        outside += hit.pixel == outsidePixel;
        invalid += hit.pixel == invalidPixel;
        if (UnderCeilings && hit.pixel >= 0 &&
            bitCast<std::uint32_t>(hit.squaredRange) > round.ceilings[unsigned(hit.pixel) / ceilingPixels])
            pixels[lane] = outsidePixel;
    }
    System::keepLeast(keys, pixels, squared, first);
    missed.outside += outside;
    missed.invalid += invalid;
}

template <LensKind Kind, bool UnderCeilings = false, class System>
void scatter(System& system, const Project& stage, Round round)
{
    system.forEachWorker(stage.teams * System::teamSize, [stage, round] RL_DEVICE(int worker) {
        const Project own = stage; // a copy that the compiler knows no store can change
        const int team = worker / System::teamSize;
        Key* keys = own.keys + (System::privateLayers ? std::int64_t(team) * own.lens.pixels() : 0);
        const Share share =
            System::share(team, own.teams, own.visible ? own.visible[0] : round.end - round.first);
        Tally missed{};
        for (int i = share.first; i < share.end; i += share.step) {
            const std::uint32_t block = own.visible ? own.visible[1 + i] : round.first + i;
            const std::uint32_t first = block * blockPoints + worker % System::teamSize * System::lanes;
            for (int lane = 0; lane < System::lanes; lane += System::stepLanes)
                offer<Kind, UnderCeilings, System>(own, round, keys, first + lane, missed);
        }
        System::count(System::slotOf(own.tally, worker).outside, missed.outside);
        System::count(System::slotOf(own.tally, worker).invalid, missed.invalid);
    });
}

template <class System>
void scatterInRounds(System& system, const Project& stage)
{
    const int blocks = stage.points.blocks(), starts[ceilingRounds + 1] = {blocks / 24, blocks / 5, blocks};
    scatter<LensKind::Even>(system, stage, {0, starts[0], nullptr});
    for (int round = 0; round < ceilingRounds; ++round) {
        constexpr int each = 8;
        std::uint32_t* ceilings = stage.ceilings + std::int64_t(round) * ceilingsFor(stage.lens.pixels());
        system.forEach((stage.lens.pixels() + each - 1) / each, [stage, ceilings] RL_DEVICE(std::int64_t i) {
            Key farthest = 0;
            RL_UNROLL
            for (int k = 0; k < each; ++k)
                farthest = greater(farthest, stage.keys[lesser(int(i) * each + k, stage.lens.pixels() - 1)]);
            System::atomicMax(ceilings + i * each / ceilingPixels, std::uint32_t(farthest >> 32));
        });
        scatter<LensKind::Even, true>(system, stage, {starts[round], starts[round + 1], ceilings});
    }
}

template <class System>
void mergeLayers(System& system, const Project& stage)
{
    const int pixels = stage.lens.pixels();
    system.forEachWorker((pixels + System::lanes - 1) / System::lanes, [stage, pixels] RL_DEVICE(int worker) {
        Key* own = stage.keys + std::int64_t(worker) * System::lanes;
        const int count = lesser(int(System::lanes), pixels - worker * System::lanes);
        for (std::int64_t layer = 1; layer < stage.layers; ++layer) {
            for (int i = 0; i < count; ++i)
                own[i] = lesser(own[i], own[layer * pixels + i]);
        }
    });
}

template <class System>
void execute(System& system, const Project& stage)
{
    clear(system, stage);
    if (stage.visible)
        cull(system, stage);
    const Round all{0, stage.points.blocks(), nullptr};
    if (stage.ceilings)
        scatterInRounds(system, stage);
    else if (stage.lens.kind == LensKind::Even)
        scatter<LensKind::Even>(system, stage, all);
    else if (stage.lens.kind == LensKind::Beams)
        scatter<LensKind::Beams>(system, stage, all);
    else if (stage.lens.kind == LensKind::Rings)
        scatter<LensKind::Rings>(system, stage, all);
    else
        scatter<LensKind::Pinhole>(system, stage, all);
    if (stage.layers > 1)
        mergeLayers(system, stage);
}

} // namespace rl
