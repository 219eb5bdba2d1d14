// Joins the points of a scan that stand above the ground into objects: sets of voxels that touch.
#pragma once

#include "gpu/cleaning/GroundStage.h"
#include "gpu/spatial/VoxelTable.h"

namespace rangeloom {

struct Objects {
    static constexpr float voxelM = 0.25f;     // under the usual gap between a car and its neighbour
    static constexpr float groundBandM = 0.2f; // a kerb still counts as ground
    static constexpr float reachM = 1e4f;      // keeps voxel indices in range

    VoxelTable table;
    int* slotOfPoint; // -1 for the ground
    int* parents;     // a union-find forest over the slots

    static RL_HOST_DEVICE Voxel voxelOf(Vec3 p)
    {
        return {int(floorf(p.x / voxelM)), int(floorf(p.y / voxelM)), int(floorf(p.z / voxelM))};
    }
    static RL_HOST_DEVICE bool inReach(Vec3 p) { return p.dot(p) < reachM * reachM; }
};

struct FindObjects {
    PointArrays points; // in the sensor's frame
    GroundGrid ground;
    Objects objects;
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
void execute(System& system, const FindObjects& stage)
{
    system.forEach(stage.objects.table.capacity, [stage] RL_DEVICE(std::int64_t slot) {
        stage.objects.table.keys[slot] = emptyKey;
        stage.objects.parents[slot] = int(slot);
    });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Vec3 p = stage.points[i];
        const bool raised = Objects::inReach(p) && !(stage.ground.heightOf(p) < Objects::groundBandM);
        stage.objects.slotOfPoint[i] =
            raised ? stage.objects.table.insert<System>(Objects::voxelOf(p).key()) : -1;
    });
    system.forEach(stage.objects.table.capacity, [stage] RL_DEVICE(std::int64_t slot) {
        if (stage.objects.table.keys[slot] == emptyKey)
            return;
        // Points are sparser at long range, so distant voxels join across wider gaps. Only half of the
        // neighbours are visited, since each pair needs joining once.
        const Voxel v = Voxel::fromKey(stage.objects.table.keys[slot]);
        const float rho = Vec3{float(v.x), float(v.y), 0}.length() * Objects::voxelM;
        constexpr float twoVoxelsFromM = 20, threeVoxelsFromM = 45;
        const int reach = rho < twoVoxelsFromM ? 1 : rho < threeVoxelsFromM ? 2 : 3;
        for (int x = 0; x <= reach; ++x) {
            for (int y = x == 0 ? 0 : -reach; y <= reach; ++y) {
                for (int z = x == 0 && y == 0 ? 1 : -reach; z <= reach; ++z) {
                    if (const int other = stage.objects.table.find(Voxel{v.x + x, v.y + y, v.z + z}.key());
                        other >= 0)
                        unite<System>(stage.objects.parents, int(slot), other);
                }
            }
        }
    });
}

RL_STAGE(FindObjects);

} // namespace rangeloom
