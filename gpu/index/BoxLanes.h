// What the two ways through an index share: the footprints of several boxes at once, and the counting of a
// box that is skipped. C++17, for nvcc.
#pragma once

#include "gpu/index/Footprint.h"
#include "gpu/index/IndexLevel.h"

namespace rangeloom {

// The boxes that a worker takes at a time, laid out so that the CPU's loop over them is vectorised.
template <int Lanes>
struct BoxLanes {
    std::uint32_t entries[Lanes];
    float corners[6][Lanes];
    int invalid[Lanes];
    Reach reach[Lanes];
    int edges[4][Lanes];
    std::uint32_t depths[Lanes];

    RL_HOST_DEVICE void load(int lane, std::uint32_t entry, const BlockBox& box)
    {
        entries[lane] = entry;
        corners[0][lane] = box.low.x, corners[1][lane] = box.low.y, corners[2][lane] = box.low.z;
        corners[3][lane] = box.high.x, corners[4][lane] = box.high.y, corners[5][lane] = box.high.z;
        invalid[lane] = box.invalid;
    }

    template <ProjectionKind Kind>
    RL_HOST_DEVICE void cover(const SensorFrame& frame, const Projection& projection)
    {
        for (int lane = 0; lane < Lanes; ++lane) {
            const Footprint covered =
                footprintOf<Kind>({{corners[0][lane], corners[1][lane], corners[2][lane]},
                                   {corners[3][lane], corners[4][lane], corners[5][lane]},
                                   0},
                                  frame, projection);
            reach[lane] = covered.reach, depths[lane] = covered.depth;
            edges[0][lane] = covered.top, edges[1][lane] = covered.bottom;
            edges[2][lane] = covered.left, edges[3][lane] = covered.right;
        }
    }

    // For a leaf that is to be drawn.
    RL_HOST_DEVICE std::uint32_t markedEntry(int lane) const
    {
        return entries[lane] | (reach[lane] == Reach::Inside && invalid[lane] == 0 ? NodeSet::allInView : 0);
    }

    RL_HOST_DEVICE Footprint operator[](int lane) const
    {
        return {reach[lane], edges[0][lane], edges[1][lane], edges[2][lane], edges[3][lane], depths[lane]};
    }
};

// Hidden points need no count, as they are the rest.
template <class System>
RL_DEVICE void countSkipped(Counters& slot, std::uint32_t points, std::uint32_t invalid, Reach reach)
{
    if (reach == Reach::Outside)
        System::countPerImage(slot.outside, points - invalid);
    if (invalid != 0)
        System::atomicAdd(&slot.invalid, invalid);
}

} // namespace rangeloom
