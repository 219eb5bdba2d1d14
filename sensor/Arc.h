// The part of a turn that some points cover.
#pragma once

#include "core/Geometry.h"

#include <vector>

namespace rangeloom {

// From an azimuth, clockwise.
struct Arc {
    double leftDeg = 180, spanDeg = 360;

    double rightDeg() const { return leftDeg - spanDeg; }

    // Whether it is far enough from a whole turn for an image to leave the rest out. A sensor that its
    // carrier shades in part keeps the full turn.
    bool isNarrow() const { return spanDeg <= 240; }
};

// The shortest that holds them all; the full turn for none.
Arc arcAround(std::vector<Arc> parts);

} // namespace rangeloom
