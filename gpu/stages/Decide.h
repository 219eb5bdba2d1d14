// Which points of a scan moved. Single points are poor judges: pose error makes the edges of static
// things look seen through, and most of a car following another is confirmed. So the points above the
// ground are joined into objects, which vote. A suspect point in a static object is reverted.
#pragma once

#include "gpu/stages/Evidence.h"
#include "gpu/stages/Ground.h"
#include "gpu/stages/Voxels.h"

namespace rl {

struct Votes {
    int observed, suspect;
};

struct Decide {
    static constexpr float voxelM = 0.25f, groundBandM = 0.2f;

    Points points; // in the sensor's frame
    const Evidence* evidence;
    GroundGrid ground;
    float voteShare;
    VoxelTable table;
    int* slotOfPoint; // -1 for the ground
    int* parents;     // a union-find forest over the slots
    Votes* votes;     // at each object's root
    std::uint8_t* moving;

    static RL_SHARED Voxel voxelOf(Vec3 p)
    {
        return {int(floorf(p.x / voxelM)), int(floorf(p.y / voxelM)), int(floorf(p.z / voxelM))};
    }

    static RL_SHARED bool inReach(Vec3 p) { return p.dot(p) < 1e8f; }
};

template <class System>
RL_DEVICE int rootOf(int* parents, int slot)
{
    for (int parent; (parent = System::atomicLoad(parents + slot)) != slot;) {
        const int above = System::atomicLoad(parents + parent);
        if (above != parent)
            System::atomicStore(parents + slot, above);
        slot = above;
    }
    return slot;
}

template <class System>
RL_DEVICE void unite(int* parents, int a, int b)
{
    for (;;) {
        a = rootOf<System>(parents, a);
        b = rootOf<System>(parents, b);
        if (a == b ||
            System::compareAndSwap(parents + greater(a, b), greater(a, b), lesser(a, b)) == greater(a, b))
            return;
    }
}

template <class System>
void findObjects(System& system, const Decide& stage)
{
    system.forEach(stage.table.capacity, [stage] RL_DEVICE(std::int64_t slot) {
        stage.table.keys[slot] = emptyKey;
        stage.parents[slot] = int(slot);
        stage.votes[slot] = {};
    });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Vec3 p = stage.points[i];
        const bool raised = Decide::inReach(p) && !(stage.ground.heightOf(p) < Decide::groundBandM);
        stage.slotOfPoint[i] = raised ? stage.table.insert<System>(Decide::voxelOf(p).key()) : -1;
    });
    system.forEach(stage.table.capacity, [stage] RL_DEVICE(std::int64_t slot) {
        if (stage.table.keys[slot] == emptyKey)
            return;
        // Points thin out with range, so far voxels reach further. Each pair is joined from one side.
        const Voxel v = Voxel::fromKey(stage.table.keys[slot]);
        const float rho = Vec3{float(v.x), float(v.y), 0}.length() * Decide::voxelM;
        const int reach = rho < 20 ? 1 : rho < 45 ? 2 : 3;
        for (int x = 0; x <= reach; ++x) {
            for (int y = x == 0 ? 0 : -reach; y <= reach; ++y) {
                for (int z = x == 0 && y == 0 ? 1 : -reach; z <= reach; ++z) {
                    if (const int other = stage.table.find(Voxel{v.x + x, v.y + y, v.z + z}.key());
                        other >= 0)
                        unite<System>(stage.parents, int(slot), other);
                }
            }
        }
    });
}

template <class System>
void execute(System& system, const Decide& stage)
{
    findObjects(system, stage);
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Evidence e = stage.evidence[i];
        if (stage.slotOfPoint[i] < 0 || e.seenThrough + e.confirmed == 0)
            return;
        Votes& votes = stage.votes[rootOf<System>(stage.parents, stage.slotOfPoint[i])];
        System::atomicAdd(&votes.observed, 1);
        if (2 * e.seenThrough > e.confirmed)
            System::atomicAdd(&votes.suspect, 1);
    });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Votes votes = stage.slotOfPoint[i] < 0
                                ? Votes{}
                                : stage.votes[rootOf<System>(stage.parents, stage.slotOfPoint[i])];
        stage.moving[i] =
            votes.suspect >= 3 && float(votes.suspect) >= stage.voteShare * float(votes.observed);
    });
}

} // namespace rl
