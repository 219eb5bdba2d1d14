// A hash table of voxels that many workers fill at once. Which slot a voxel gets depends on timing, but
// what the table holds does not. C++17, for nvcc.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

struct Voxel {
    static constexpr int reach = 1 << 20; // each index lies strictly within ±reach

    int x, y, z;

    RL_HOST_DEVICE Key key() const { return Key(x + reach) << 42 | Key(y + reach) << 21 | Key(z + reach); }
};

// Open addressing. It is never full, and starts with every key empty.
struct VoxelTable {
    Key* keys;
    std::uint32_t capacity; // a power of two

    RL_HOST_DEVICE std::uint32_t firstSlot(Key key) const
    {
        return std::uint32_t(hashBits(key)) & (capacity - 1);
    }

    // The slot of a key, or -1.
    RL_HOST_DEVICE int find(Key key) const
    {
        for (std::uint32_t slot = firstSlot(key);; slot = (slot + 1) & (capacity - 1)) {
            if (keys[slot] == key || keys[slot] == emptyKey)
                return keys[slot] == key ? int(slot) : -1;
        }
    }

    template <class System>
    RL_DEVICE int insert(Key key) const
    {
        for (std::uint32_t slot = firstSlot(key);; slot = (slot + 1) & (capacity - 1)) {
            Key held = System::atomicLoad(keys + slot);
            if (held == emptyKey)
                held = System::compareAndSwap(keys + slot, emptyKey, key);
            if (held == emptyKey || held == key)
                return int(slot);
        }
    }
};

// A table's capacity for this many voxels: a power of two, at most two thirds full.
std::uint32_t slotsFor(std::int64_t voxels);

} // namespace rangeloom
