// Decides which points of a scan moved. One point's evidence is unreliable: pose error makes the edges of
// static objects look seen through, and a car that follows another is mostly confirmed by it. So:
//
// 1. A point is suspect if it was seen through more than half as often as it was confirmed.
// 2. An object moves if enough of its observed points are suspect.
// 3. Strong evidence at one place overrules that either way, as for a walker who brushes a hedge.
// 4. A moving object takes with it its wheels or feet, and nearby pieces that no observer could see.
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "gpu/cleaning/ObjectsStage.h"

namespace rangeloom {

struct Votes {
    int points, observed, suspect;

    // True if hardly any of the points (under three, or a tenth) were observed and found static.
    RL_HOST_DEVICE bool unconfirmed() const { return observed - suspect < greater(3, points / 10); }
};

// For each cell of the ground grid, the top of what moved in it, as an ordered float; 0 for nothing.
struct MoverGrid {
    std::uint32_t* tops;

    // Whether something that moved stands within `radius` cells, and reaches nearly as high as the point.
    RL_HOST_DEVICE bool isNear(Vec3 point, int radius) const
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
struct VoxelVotes {
    Votes own;
    Votes object; // in the voxel at the object's root
    int moves;    // whether any of its points does
};

struct Vote {
    PointArrays points; // in the sensor's frame
    const Evidence* evidence;
    GroundGrid ground;
    Objects objects;
    float voteShare;
    MoverGrid earlierMovers; // of the scan before
    SensorFrame earlierFrame;
    MoverGrid movers;  // zeroed
    VoxelVotes* votes; // one for each slot, zeroed
    std::uint8_t* moving;
};

constexpr int fewestVoters = 3;              // fewer suspect points, or observers, may be noise
constexpr int confirmationsToStay = 20;      // for each time that a point of a moving object was seen through
constexpr int footCells = 1, pieceCells = 3; // how far from a moving object its feet and its loose pieces lie

RL_HOST_DEVICE bool isSuspect(Evidence e)
{
    return 2 * e.seenThrough > e.confirmed;
}

// True if most of the points around this one are suspect. It takes more of them than the vote of an object
// does: the share lies half way between `voteShare` and 100%.
RL_HOST_DEVICE bool neighboursAreSuspect(const Vote& stage, Vec3 point)
{
    const Voxel v = Objects::voxelOf(point);
    Votes votes{};
    for (int i = 0; i < 75; ++i) { // five across, three high
        const int slot =
            stage.objects.table.find(Voxel{v.x + i % 5 - 2, v.y + i / 5 % 5 - 2, v.z + i / 25 - 1}.key());
        if (slot >= 0) {
            votes.observed += stage.votes[slot].own.observed;
            votes.suspect += stage.votes[slot].own.suspect;
        }
    }
    constexpr int fewestSuspects = 4 * fewestVoters; // this overrules an object's vote, so it needs more
    return votes.suspect >= fewestSuspects &&
           2 * float(votes.suspect) >= (1 + stage.voteShare) * float(votes.observed);
}

RL_HOST_DEVICE bool moved(const Vote& stage, Vec3 point, Evidence e, Votes object)
{
    if (object.suspect >= fewestVoters && float(object.suspect) >= stage.voteShare * float(object.observed))
        return e.confirmed < confirmationsToStay * (1 + e.seenThrough);
    return e.seenThrough >= fewestVoters && e.seenThrough > e.confirmed && neighboursAreSuspect(stage, point);
}

// Wheels and feet lie too close to the ground to be seen through.
RL_HOST_DEVICE bool liesUnderMover(const Vote& stage, Vec3 point)
{
    constexpr float slackM = 0.06f, roughnessM = 0.03f;
    if (!(stage.ground.heightOf(point) > roughnessM))
        return false;
    for (int i = 0; i < 8; ++i) {
        const Vec3 above =
            point + Vec3{i & 1 ? slackM : -slackM, i & 2 ? slackM : -slackM, i & 4 ? Objects::voxelM : 0};
        if (const int slot = stage.objects.table.find(Objects::voxelOf(above).key());
            slot >= 0 && stage.votes[slot].moves)
            return true;
    }
    return false;
}

template <class System>
RL_DEVICE Votes& votesOfObject(const Vote& stage, int slot)
{
    return stage.votes[rootOf<System>(stage.objects.parents, slot)].object;
}

template <class System>
void countVotes(System& system, const Vote& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Evidence e = stage.evidence[i];
        const int slot = stage.objects.slotOfPoint[i];
        if (slot < 0)
            return;
        System::atomicAdd(&stage.votes[slot].own.points, 1);
        if (e.seenThrough + e.confirmed > 0)
            System::atomicAdd(&stage.votes[slot].own.observed, 1);
        if (isSuspect(e))
            System::atomicAdd(&stage.votes[slot].own.suspect, 1);
    });
    system.forEach(stage.objects.table.capacity, [stage] RL_DEVICE(std::int64_t slot) {
        if (const Votes own = stage.votes[slot].own; own.points > 0) {
            Votes& object = votesOfObject<System>(stage, int(slot));
            System::atomicAdd(&object.points, own.points);
            System::atomicAdd(&object.observed, own.observed);
            System::atomicAdd(&object.suspect, own.suspect);
        }
    });
}

template <class System>
void execute(System& system, const Vote& stage)
{
    countVotes(system, stage);

    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const int slot = stage.objects.slotOfPoint[i];
        const Vec3 point = stage.points[i];
        stage.moving[i] =
            slot >= 0 && moved(stage, point, stage.evidence[i], votesOfObject<System>(stage, slot));
        if (!stage.moving[i])
            return;
        System::atomicStore(&stage.votes[slot].moves, 1);
        if (const int cell = GroundGrid::cellOf(point); cell >= 0)
            System::atomicMax(stage.movers.tops + cell, toOrdered(point.z));
    });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const int slot = stage.objects.slotOfPoint[i];
        const Vec3 point = stage.points[i];
        if (slot < 0) {
            stage.moving[i] = stage.movers.isNear(point, footCells) && liesUnderMover(stage, point);
        } else if (!stage.moving[i] && votesOfObject<System>(stage, slot).unconfirmed()) {
            // The scan before counts too: in a drive's last scans, the car ahead is hidden from every
            // observer by where it was earlier.
            stage.moving[i] = stage.movers.isNear(point, pieceCells) ||
                              stage.earlierMovers.isNear(stage.earlierFrame(point), pieceCells);
        }
    });
}

RL_STAGE(Vote);

} // namespace rangeloom
