// Whether a point lies in a ClipBox, on either backend. core/Clipping.h makes one. C++17, for nvcc.
#pragma once

#include "core/Vec3.h"

namespace rangeloom {

// The point and the box are both rounded to float32 about one place, so that a point that was typed with the
// same digits as a face lies on that face.
struct ClipTest {
    double motion[3][4]; // from a cloud's float32 coordinates to those of the box
    float low[3], high[3];

    RL_HOST_DEVICE bool contains(Vec3 p) const
    {
        bool inside = true;
        for (int axis = 0; axis < 3; ++axis) {
            const double* row = motion[axis];
            const auto value = float(row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3]);
            inside &= (value >= low[axis]) & (value <= high[axis]);
        }
        return inside;
    }
};

} // namespace rangeloom
