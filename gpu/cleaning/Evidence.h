// Cleaning asks other scans, the observers, about each point. An observer that measured beyond the point saw
// through it. One that measured something nearer could not see it, which says nothing. C++17, for nvcc.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

// How many observers said each thing about one point.
struct alignas(8) Evidence {
    std::uint16_t seenThrough, confirmed, occluded, unobserved;
};

// What an observer measured in one direction, in centimetres, so that it is one 8-byte load.
struct alignas(8) VisibilityPixel {
    static constexpr std::uint16_t none = 0xFFFF;
    std::uint16_t own;    // in the pixel itself
    std::uint16_t least;  // of the pixels around it, which absorbs beam spacing and usual pose error
    std::uint16_t coarse; // the least of more columns, where a thin pole lands under a worse pose
    std::uint16_t unused;

    static RL_HOST_DEVICE std::uint16_t of(Key key)
    {
        return key == emptyKey ? none : std::uint16_t(lesser(100 * rangeOf(key) + 0.5f, none - 1.f));
    }
};

struct Observer {
    SensorFrame frame; // from the coordinates of the scan that is being classified
    const VisibilityPixel* image;
};

} // namespace rangeloom
