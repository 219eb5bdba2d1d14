// A resident cloud as stages read it, whether it lies in the order of its file or in that of a spatial index.
// A point's *place* is where it lies, and its *index* is its number in the file. Keys hold places. C++17, for
// nvcc.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

// Consecutive points of a file.
struct PointRange {
    std::int64_t first = 0, count = 0;

    RL_HOST_DEVICE bool contains(std::uint32_t index) const
    {
        return index - std::uint32_t(first) < std::uint32_t(count);
    }
    RL_HOST_DEVICE bool overlaps(std::uint32_t index, std::uint32_t length) const
    {
        return count > 0 && index + length > std::uint32_t(first) && index < std::uint32_t(first + count);
    }
};

// Two points at the same range.
RL_HOST_DEVICE bool isTie(Key a, Key b)
{
    return (a ^ b) - 1 < 0xFFFFFFFFU; // the depths agree, and the places do not
}

struct PointOrder {
    const std::uint32_t* indices; // of each place; null where the two are the same

    // -1 stays -1.
    RL_HOST_DEVICE int indexAt(int place) const
    {
        return indices && place >= 0 ? int(indices[place]) : place;
    }

    // The nearer point, or of two that are equally near the first in the file.
    RL_HOST_DEVICE Key first(Key a, Key b) const
    {
        if (isTie(a, b))
            return indexAt(indexOf(a)) < indexAt(indexOf(b)) ? a : b;
        return lesser(a, b);
    }

    RL_HOST_DEVICE bool precedes(Key a, Key b) const { return first(a, b) != b; }

    // An atomic minimum settles a tie by place. So whoever met one, in offering `key` to a pixel that held
    // `before`, calls this, which puts the loser back if it is the first in the file.
    template <class System>
    RL_DEVICE void settleTie(Key* pixel, Key before, Key key) const
    {
        const Key loser = greater(before, key);
        for (Key held = lesser(before, key); precedes(loser, held);) {
            const Key found = System::compareAndSwap(pixel, held, loser);
            held = found == held ? loser : found;
        }
    }

    // Lowers a pixel to the key, if that precedes what it holds.
    template <class System>
    RL_DEVICE void offer(Key* pixel, Key key) const
    {
        if (const Key before = System::atomicMin(pixel, key); isTie(before, key))
            settleTie<System>(pixel, before, key);
    }
};

// The device's copies of some leaves of an index that lies in the host's memory (gpu/index/LeafCache.h).
struct CachedLeaves {
    const int* slotOfLeaf; // of each leaf in `points`, or -1; null if there is no cache
    PointArrays points;
};

struct HeldPoints : PointArrays {
    PointOrder order;
    CachedLeaves cached;

    RL_HOST_DEVICE int indexAt(int place) const { return order.indexAt(place); }

    RL_HOST_DEVICE Vec3 operator[](std::int64_t place) const
    {
        const int slot = cached.slotOfLeaf ? cached.slotOfLeaf[place / leafPoints] : -1;
        return slot < 0 ? PointArrays::operator[](place)
                        : cached.points[std::int64_t(slot) * leafPoints + place % leafPoints];
    }

    RL_HOST_DEVICE Vec3 validPoint(std::int64_t place) const
    {
        return (*this)[place];
    } // as StridedPoints has it
};

} // namespace rangeloom
