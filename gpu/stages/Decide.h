// Which points of a scan moved. Single points are poor judges: pose error makes the edges of static
// things look seen through, and most of a car following another is confirmed. So objects vote, and a
// suspect point in a static object is reverted. Strong local evidence overrules the vote either way,
// for a walker who brushes a hedge. Last, what moved takes with it its feet, and the pieces that no scan
// could see: loose ones beside it, and the car ahead, which in its last scan hides behind its earlier selves.
#pragma once

#include "gpu/stages/Evidence.h"
#include "gpu/stages/Objects.h"

namespace rl {

struct Votes {
    int points, observed, suspect;

    RL_SHARED bool unconfirmed() const { return observed - suspect < greater(3, points / 10); }
};

// For each cell of the ground grid, the top of what moved in it, as an ordered float; 0 for nothing.
struct MoverGrid {
    std::uint32_t* tops;

    // Whether something that moved stands within `radius` cells, and reaches nearly as high as the point.
    RL_SHARED bool isNear(Vec3 point, int radius) const
    {
        constexpr float aboveM = 0.3f;
        const int cell = GroundGrid::cellOf(point);
        std::uint32_t top = 0;
        for (int row = -radius; row <= radius && cell >= 0; ++row) {
            for (int column = -radius; column <= radius; ++column)
                top = greater(top, tops[cell + row * GroundGrid::side + column]);
        }
        return top > toOrdered(point.z - aboveM);
    }
};

// What is known of one voxel.
struct Ballot {
    Votes own;
    Votes object; // in the voxel at the object's root
    int moves;    // whether any of its points does
};

struct Decide {
    Points points; // in the sensor's frame
    const Evidence* evidence;
    GroundGrid ground;
    Objects objects;
    float voteShare;
    MoverGrid earlierMovers; // of the scan before
    SensorFrame earlierFrame;
    MoverGrid movers; // zeroed
    Ballot* ballots;  // one for each slot, zeroed
    std::uint8_t* moving;
};

constexpr int fewestVoters = 3;

RL_SHARED bool isSuspect(Evidence e)
{
    return 2 * e.seenThrough > e.confirmed;
}

RL_SHARED bool neighboursAreSuspect(const Decide& stage, Vec3 point)
{
    const Voxel v = Objects::voxelOf(point);
    Votes votes{};
    for (int i = 0; i < 75; ++i) { // five across, three high
        const int slot =
            stage.objects.table.find(Voxel{v.x + i % 5 - 2, v.y + i / 5 % 5 - 2, v.z + i / 25 - 1}.key());
        if (slot >= 0) {
            votes.observed += stage.ballots[slot].own.observed;
            votes.suspect += stage.ballots[slot].own.suspect;
        }
    }
    return votes.suspect >= 4 * fewestVoters &&
           2 * float(votes.suspect) >= (1 + stage.voteShare) * float(votes.observed);
}

RL_SHARED bool moved(const Decide& stage, Vec3 point, Evidence e, Votes object)
{
    if (object.suspect >= fewestVoters && float(object.suspect) >= stage.voteShare * float(object.observed))
        return e.confirmed < 20 * (1 + e.seenThrough);
    return e.seenThrough >= fewestVoters && e.seenThrough > e.confirmed && neighboursAreSuspect(stage, point);
}

// Wheels and feet lie too close to the ground to be seen through.
RL_SHARED bool liesUnderMover(const Decide& stage, Vec3 point)
{
    constexpr float slackM = 0.06f, roughnessM = 0.03f;
    if (!(stage.ground.heightOf(point) > roughnessM))
        return false;
    for (int i = 0; i < 8; ++i) {
        const Vec3 above =
            point + Vec3{i & 1 ? slackM : -slackM, i & 2 ? slackM : -slackM, i & 4 ? Objects::voxelM : 0};
        if (const int slot = stage.objects.table.find(Objects::voxelOf(above).key());
            slot >= 0 && stage.ballots[slot].moves)
            return true;
    }
    return false;
}

template <class System>
RL_DEVICE Votes& votesOfObject(const Decide& stage, int slot)
{
    return stage.ballots[rootOf<System>(stage.objects.parents, slot)].object;
}

template <class System>
void countVotes(System& system, const Decide& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Evidence e = stage.evidence[i];
        const int slot = stage.objects.slotOfPoint[i];
        if (slot < 0)
            return;
        System::atomicAdd(&stage.ballots[slot].own.points, 1);
        if (e.seenThrough + e.confirmed > 0)
            System::atomicAdd(&stage.ballots[slot].own.observed, 1);
        if (isSuspect(e))
            System::atomicAdd(&stage.ballots[slot].own.suspect, 1);
    });
    system.forEach(stage.objects.table.capacity, [stage] RL_DEVICE(std::int64_t slot) {
        if (const Votes own = stage.ballots[slot].own; own.points > 0) {
            Votes& object = votesOfObject<System>(stage, int(slot));
            System::atomicAdd(&object.points, own.points);
            System::atomicAdd(&object.observed, own.observed);
            System::atomicAdd(&object.suspect, own.suspect);
        }
    });
}

template <class System>
void execute(System& system, const Decide& stage)
{
    countVotes(system, stage);

    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const int slot = stage.objects.slotOfPoint[i];
        const Vec3 point = stage.points[i];
        stage.moving[i] =
            slot >= 0 && moved(stage, point, stage.evidence[i], votesOfObject<System>(stage, slot));
        if (!stage.moving[i])
            return;
        System::atomicStore(&stage.ballots[slot].moves, 1);
        if (const int cell = GroundGrid::cellOf(point); cell >= 0)
            System::atomicMax(stage.movers.tops + cell, toOrdered(point.z));
    });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const int slot = stage.objects.slotOfPoint[i];
        const Vec3 point = stage.points[i];
        if (slot < 0) {
            stage.moving[i] = stage.movers.isNear(point, 1) && liesUnderMover(stage, point);
        } else if (!stage.moving[i] && votesOfObject<System>(stage, slot).unconfirmed()) {
            stage.moving[i] =
                stage.movers.isNear(point, 3) || stage.earlierMovers.isNear(stage.earlierFrame(point), 3);
        }
    });
}

} // namespace rl
