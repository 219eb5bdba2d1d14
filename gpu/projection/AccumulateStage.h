// The tuned projection of a resident cloud. Every point offers its key to its pixel, which keeps the least.
// Unlike ReferenceStage.h that needs no sort, and it gives the same image in any order.
#pragma once

#include "gpu/projection/ClearStage.h"
#include "gpu/projection/Projection.h"
#include "gpu/spatial/BlockBox.h"
#include "gpu/spatial/HeldPoints.h"

namespace rangeloom {

struct Accumulate {
    PointArrays points;
    Projection projection;
    KeyImages target; // one image, cleared
    int teams;        // of workers, each of which takes whole blocks

    std::uint32_t firstIndex; // of these points, if they are a piece of a cloud
    PointRange leftOut;       // these are counted like any others, but win no pixel

    // Two optional short cuts, of which at most one is used.
    const BlockBox* boxes;     // if given, blocks that cannot be seen are skipped
    std::uint32_t* visible;    // scratch for that: a count, zeroed, and then room for each block's number
    std::uint32_t* tileDepths; // if given, the zeroed scratch of accumulateInRounds()
};

// In a shuffled cloud every point reads the image at a random place, which costs twice as much as reading the
// point. So the cloud is taken in rounds. After each, the farthest depth in every tile of pixels is noted, in
// a table small enough for the fastest cache. Most later points are farther still, and never touch the image.
constexpr int tilePixels = 512, tileRounds = 2;

RL_HOST_DEVICE int tilesFor(int pixels)
{
    return (pixels + tilePixels - 1) / tilePixels;
}

enum class TileTest { Off, On };

// Some of a cloud's blocks, and the tile depths (bits of squared ranges) that the blocks before them left.
struct Round {
    int first, end;
    const std::uint32_t* tileDepths;
};

// Projects one step of a worker's points, whose indices are first, first + LaneStep, and so on. Counts those
// that miss the image. For Rings, `ringRows` has the row of each. `pixels` gets where each fell.
template <ProjectionKind Kind, ColumnRule Rule, TileTest Test, int LaneStep, class System, class Loaded,
          class Row>
RL_DEVICE void offer(const Projection& projection, const Loaded& points, const Row* ringRows,
                     std::uint32_t first, PointRange leftOut, const std::uint32_t* tileDepths, Key* keys,
                     Counters& missed, int (&pixels)[System::stepLanes], Winners winners = Winners::Few)
{
    constexpr int lanes = System::stepLanes;
    float squared[lanes];
    typename System::StepCount outside = 0, invalid = 0;
    RL_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
        const Hit hit =
            locate<Kind, Rule>(projection, points[lane], Kind == ProjectionKind::Rings ? ringRows[lane] : 0);
        pixels[lane] = hit.pixel;
        squared[lane] = hit.squaredRange;
        outside += hit.pixel == outsidePixel;
        invalid += hit.pixel == invalidPixel;
        if (Test == TileTest::On && hit.pixel >= 0 &&
            bitCast<std::uint32_t>(hit.squaredRange) > tileDepths[unsigned(hit.pixel) / tilePixels])
            pixels[lane] = outsidePixel;
    }
    if (leftOut.overlaps(first, lanes * LaneStep)) {
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            pixels[lane] = leftOut.contains(first + lane * LaneStep) ? outsidePixel : pixels[lane];
    }
    System::template keepLeast<LaneStep>(keys, pixels, squared, first, winners);
    missed.outside += outside;
    missed.invalid += invalid;
}

template <ProjectionKind Kind, ColumnRule Rule = ColumnRule::Edges, TileTest Test = TileTest::Off,
          class System>
void accumulate(System& system, const Accumulate& stage, Round round)
{
    system.forEachWorker(stage.teams * System::teamSize, [stage, round] RL_DEVICE(int worker) {
        const Accumulate own = stage; // a copy, so that the compiler knows that no store changes it
        const int team = worker / System::teamSize;
        Key* keys = own.target.keysOf(0, System::privateCopies ? team : 0);
        const BlockRange blocks =
            System::blocksOf(team, own.teams, own.visible ? int(own.visible[0]) : round.end - round.first);
        Counters missed{};
        for (int i = blocks.first; i < blocks.end; i += blocks.step) {
            const std::uint32_t block = own.visible ? own.visible[1 + i] : round.first + i;
            const std::uint32_t first = block * blockPoints + worker % System::teamSize * System::lanes;
            for (int lane = 0; lane < System::lanes; lane += System::stepLanes) {
                const std::uint16_t* ringRows =
                    Kind == ProjectionKind::Rings ? own.projection.rings + first + lane : nullptr;
                int pixels[System::stepLanes];
                offer<Kind, Rule, Test, 1, System>(own.projection, System::load(own.points, first + lane),
                                                   ringRows, own.firstIndex + first + lane, own.leftOut,
                                                   round.tileDepths, keys, missed, pixels);
            }
        }
        Counters& slot = System::slotOf(own.target.counters, worker);
        System::count(slot.outside, missed.outside);
        System::count(slot.invalid, missed.invalid);
    });
}

// False only if the whole box is out of range, or outside a pinhole's view.
RL_HOST_DEVICE bool mayBeSeen(const BlockBox& block, const Projection& projection)
{
    const SensorFrame& frame = projection.frame;
    if (!block.mayBeWithin(projection.maxSquared, frame.position))
        return false;
    if (projection.kind != ProjectionKind::Pinhole)
        return true;
    const Vec3 centre = (block.low + block.high) * 0.5f - frame.position,
               half = (block.high - block.low) * 0.5f;
    const Vec3 across = frame.forward * (0.5f * float(projection.width + 2) / projection.focalPx);
    const Vec3 upright = frame.forward * (0.5f * float(projection.height + 2) / projection.focalPx);
    const Vec3 sides[] = {across + frame.left, across - frame.left, upright + frame.up, upright - frame.up};
    for (const Vec3& inward : sides) {
        if (inward.dot(centre) + BlockBox::rounding * inward.magnitudes().dot(half) < 0)
            return false;
    }
    return true;
}

// Lists the blocks that may be seen, and counts the points of the others. thrust::copy_if would wait for its
// result, so the list is made with an atomic.
template <class System>
void listVisibleBlocks(System& system, const Accumulate& stage)
{
    system.forEachCounting(stage.points.blocks(), stage.target.counters,
                           [stage] RL_DEVICE(std::int64_t i, Counters & counters) {
                               const BlockBox box = stage.boxes[i];
                               if (mayBeSeen(box, stage.projection)) {
                                   stage.visible[1 + System::atomicAdd(stage.visible, 1U)] = std::uint32_t(i);
                               } else {
                                   counters.invalid += box.invalid;
                                   counters.outside += blockPoints - box.invalid;
                               }
                           });
}

template <class System>
void accumulateInRounds(System& system, const Accumulate& stage)
{
    // The first round need only fill the pixels; each later one is about five times as long.
    const int blocks = stage.points.blocks(), starts[tileRounds + 1] = {blocks / 24, blocks / 5, blocks};
    const KeyImages target = stage.target;
    accumulate<ProjectionKind::Even>(system, stage, {0, starts[0], nullptr});
    for (int round = 0; round < tileRounds; ++round) {
        constexpr int each = 8;
        std::uint32_t* depths = stage.tileDepths + std::int64_t(round) * tilesFor(target.pixels);
        system.forEach((target.pixels + each - 1) / each, [target, depths] RL_DEVICE(std::int64_t i) {
            Key farthest = 0;
            RL_UNROLL
            for (int k = 0; k < each; ++k)
                farthest = greater(farthest, target.keys[lesser(int(i) * each + k, target.pixels - 1)]);
            System::atomicMax(depths + i * each / tilePixels, std::uint32_t(farthest >> 32));
        });
        accumulate<ProjectionKind::Even, ColumnRule::Edges, TileTest::On>(
            system, stage, {starts[round], starts[round + 1], depths});
    }
}

template <class System>
void execute(System& system, const Accumulate& stage)
{
    if (stage.visible)
        listVisibleBlocks(system, stage);
    const Round all{0, stage.points.blocks(), nullptr};
    if (stage.tileDepths)
        accumulateInRounds(system, stage);
    else if (stage.projection.kind == ProjectionKind::Even && stage.projection.columns.isUsualTurn())
        accumulate<ProjectionKind::Even, ColumnRule::UsualTurn>(system, stage, all);
    else if (stage.projection.kind == ProjectionKind::Beams && stage.projection.columns.isUsualTurn())
        accumulate<ProjectionKind::Beams, ColumnRule::UsualTurn>(system, stage, all);
    else if (stage.projection.kind == ProjectionKind::Even)
        accumulate<ProjectionKind::Even>(system, stage, all);
    else if (stage.projection.kind == ProjectionKind::Beams)
        accumulate<ProjectionKind::Beams>(system, stage, all);
    else if (stage.projection.kind == ProjectionKind::Rings)
        accumulate<ProjectionKind::Rings>(system, stage, all);
    else
        accumulate<ProjectionKind::Pinhole>(system, stage, all);
}

RL_STAGE(Accumulate);

} // namespace rangeloom
