// Chooses what the observers are asked about: one probe for each voxel of a scan, but for plain ground.
#pragma once

#include "gpu/cleaning/GroundStage.h"
#include "gpu/cleaning/ImageWalk.h"
#include "gpu/spatial/VoxelTable.h"

namespace rangeloom {

struct ProbeVoxels {
    static constexpr float voxelM = 0.25f; // under the usual gap between a car and its neighbour

    VoxelTable table;
    std::uint32_t* claims; // for each slot, the greatest claimOf() its points; then the number of its probe
    int* slotOfPoint;      // -1 for none

    static RL_HOST_DEVICE Voxel voxelOf(Vec3 p)
    {
        return {int(floorf(p.x / voxelM)), int(floorf(p.y / voxelM)), int(floorf(p.z / voxelM))};
    }

    // These give -1 for none.
    RL_HOST_DEVICE int probeOfSlot(int slot) const { return slot < 0 ? -1 : int(claims[slot]); }
    RL_HOST_DEVICE int probeOfPoint(std::int64_t i) const { return probeOfSlot(slotOfPoint[i]); }
    RL_HOST_DEVICE int probeAt(Voxel voxel) const { return probeOfSlot(table.find(voxel.key())); }
};

// The order of the probes depends on timing; nothing that is made of them does.
struct ChooseProbes {
    DepthImage scan;
    LevelScan level;
    ProbeVoxels voxels; // with empty keys, and claims of zero
    int* pointOfProbe;  // room for every point
    int* count;         // zeroed
};

// A voxel's probe stands for its first raised point, or else for its first.
RL_HOST_DEVICE std::uint32_t claimOf(const LevelScan& level, std::int64_t point)
{
    return std::uint32_t(level.isRaised(point)) << 31 | std::uint32_t(0x7FFFFFFF - point);
}

template <class System>
RL_DEVICE void claimVoxel(const ChooseProbes& stage, std::int64_t point)
{
    const int slot = stage.voxels.table.insert<System>(ProbeVoxels::voxelOf(stage.level.points[point]).key());
    stage.voxels.slotOfPoint[point] = slot;
    System::atomicMax(stage.voxels.claims + slot, claimOf(stage.level, point));
}

template <class System>
void execute(System& system, const ChooseProbes& stage)
{
    system.forEach(stage.scan.points.count, [stage] RL_DEVICE(std::int64_t i) {
        stage.voxels.slotOfPoint[i] = -1;
        if (stage.level.isRaised(i))
            claimVoxel<System>(stage, i);
    });
    // Where the ground is out of sight, the lowest row on a car passes for it. So a low point is asked about
    // too, unless it lies between two others.
    system.forEach(stage.scan.projection.pixels(), [stage] RL_DEVICE(std::int64_t pixel) {
        const int point = indexOf(stage.scan.keys[pixel]);
        if (point < 0 || !stage.level.isLow(point))
            return;
        const int above = ImageWalk(stage.scan, int(pixel), ImageWalk::Up).next(stage.scan),
                  below = ImageWalk(stage.scan, int(pixel), ImageWalk::Down).next(stage.scan);
        if (above < 0 || below < 0 || !stage.level.isLow(above) || !stage.level.isLow(below))
            claimVoxel<System>(stage, point);
    });
    system.forEach(stage.scan.points.count, [stage] RL_DEVICE(std::int64_t i) {
        if (const int slot = stage.voxels.slotOfPoint[i];
            slot >= 0 && stage.voxels.claims[slot] == claimOf(stage.level, i))
            stage.pointOfProbe[System::atomicAdd(stage.count, 1)] = int(i);
    });
}

RL_STAGE(ChooseProbes);

} // namespace rangeloom
