// The baseline that a C++ programmer would write: a scalar loop over atan2f, on all cores.
#pragma once

#include "gpu/projection/Projection.h"

namespace rangeloom {

// Each thread has its own image in `keys`. The result is the first.
void scalarLoop(const PointArrays& points, const Projection& projection, Key* keys, int threads);

} // namespace rangeloom
