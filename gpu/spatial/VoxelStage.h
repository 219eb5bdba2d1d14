// Voxel downsampling: keeps the first point in each voxel, over a stream of scans.
#pragma once

#include "gpu/spatial/VoxelTable.h"

namespace rangeloom {

struct DownsampleCounts {
    int kept, outOfReach;

    RL_HOST_DEVICE void include(const DownsampleCounts& other)
    {
        kept += other.kept;
        outOfReach += other.outOfReach;
    }
};

// Flags the points of a scan that are the first in their voxel, over all the scans so far.
struct VoxelDownsample {
    PointArrays points;
    double toVoxels[12]; // a 3x4 matrix, from the scan's coordinates to voxel indices
    Key order;           // of the scan's first point, among all points
    VoxelTable table;
    Key* firsts; // the least order in each slot
    std::uint8_t* keep;
    DownsampleCounts* result; // on the host

    // Empty for a point that is invalid or out of reach.
    RL_HOST_DEVICE Key keyOf(std::int64_t i) const
    {
        int index[3];
        for (int axis = 0; axis < 3; ++axis) {
            const double* m = toVoxels + std::int64_t(4) * axis;
            const double place = floor(m[0] * points.x[i] + m[1] * points.y[i] + m[2] * points.z[i] + m[3]);
            if (!(fabs(place) < Voxel::reach))
                return emptyKey;
            index[axis] = int(place);
        }
        return Voxel{index[0], index[1], index[2]}.key();
    }
};

// The second pass of VoxelDownsample, once every voxel knows its first point.
struct FlagFirstPoints {
    VoxelDownsample stage;

    RL_HOST_DEVICE DownsampleCounts operator()(std::int64_t i) const
    {
        const Key key = stage.keyOf(i);
        const bool first = key != emptyKey && stage.firsts[stage.table.find(key)] == stage.order + i;
        stage.keep[i] = first;
        return {first, key == emptyKey && stage.points.x[i] == stage.points.x[i]};
    }
};

// Moves the voxels into a larger table, and marks them as taken by earlier scans.
struct Rehash {
    VoxelTable from, to;
    Key* firsts;
};

template <class System>
void execute(System& system, const VoxelDownsample& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        if (const Key key = stage.keyOf(i); key != emptyKey)
            System::atomicMin(stage.firsts + stage.table.insert<System>(key), stage.order + i);
    });
    *stage.result = system.reduce(stage.points.count, FlagFirstPoints{stage});
}

template <class System>
void execute(System& system, const Rehash& stage)
{
    system.forEach(stage.from.capacity, [stage] RL_DEVICE(std::int64_t i) {
        if (stage.from.keys[i] != emptyKey)
            stage.firsts[stage.to.insert<System>(stage.from.keys[i])] = 0;
    });
}

RL_STAGE(VoxelDownsample);
RL_STAGE(Rehash);

} // namespace rangeloom
