// A hash table of voxels that many workers fill at once, and thinning with it. Where a voxel lands
// depends on timing; what it holds does not.
#pragma once

#include "gpu/stages/Types.h"

namespace rl {

struct Voxel {
    static constexpr int reach = 1 << 20; // each index lies strictly within ±reach

    int x, y, z;

    RL_SHARED Key key() const { return Key(x + reach) << 42 | Key(y + reach) << 21 | Key(z + reach); }

    static RL_SHARED Voxel fromKey(Key key)
    {
        constexpr int mask = 2 * reach - 1;
        return {int(key >> 42) - reach, (int(key >> 21) & mask) - reach, (int(key) & mask) - reach};
    }
};

// Open addressing. It is never full, and starts with every key empty.
struct VoxelTable {
    Key* keys;
    std::uint32_t capacity; // a power of two

    RL_SHARED std::uint32_t home(Key key) const { return std::uint32_t(scramble(key)) & (capacity - 1); }

    // The slot of a key, or -1.
    RL_SHARED int find(Key key) const
    {
        for (std::uint32_t slot = home(key);; slot = (slot + 1) & (capacity - 1)) {
            if (keys[slot] == key || keys[slot] == emptyKey)
                return keys[slot] == key ? int(slot) : -1;
        }
    }

    template <class System>
    RL_DEVICE int insert(Key key) const
    {
        for (std::uint32_t slot = home(key);; slot = (slot + 1) & (capacity - 1)) {
            Key held = System::atomicLoad(keys + slot);
            if (held == emptyKey)
                held = System::compareAndSwap(keys + slot, emptyKey, key);
            if (held == emptyKey || held == key)
                return int(slot);
        }
    }
};

// Flags the points of a scan that are the first in their voxel, over all the scans so far.
struct Thin {
    Points points;
    double toVoxels[12]; // a 3x4 matrix, from the scan's coordinates to voxel indices
    Key order;           // of the scan's first point, among all points
    VoxelTable table;
    Key* firsts; // the least order in each slot
    std::uint8_t* keep;
    Tally* tally; // kept, and outside for points past the reach of the indices

    // Empty for a point that is invalid or out of reach.
    RL_SHARED Key keyOf(std::int64_t i) const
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

// Moves the voxels into a larger table, as taken by earlier scans.
struct Rehash {
    VoxelTable from, to;
    Key* firsts;
};

template <class System>
void execute(System& system, const Thin& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        if (const Key key = stage.keyOf(i); key != emptyKey)
            System::atomicMin(stage.firsts + stage.table.insert<System>(key), stage.order + i);
    });
    system.tally(stage.points.count, stage.tally, [stage] RL_DEVICE(std::int64_t i, Tally & tally) {
        const Key key = stage.keyOf(i);
        stage.keep[i] = key != emptyKey && stage.firsts[stage.table.find(key)] == stage.order + i;
        tally.kept += stage.keep[i];
        tally.outside += key == emptyKey && stage.points.x[i] == stage.points.x[i];
    });
}

template <class System>
void execute(System& system, const Rehash& stage)
{
    system.forEach(stage.from.capacity, [stage] RL_DEVICE(std::int64_t i) {
        if (stage.from.keys[i] != emptyKey)
            stage.firsts[stage.to.insert<System>(stage.from.keys[i])] = 0;
    });
}

} // namespace rl
