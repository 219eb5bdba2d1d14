// The azimuths that a sweep covers.
#pragma once

#include "sensor/Arc.h"
#include "sensor/Sweep.h"

namespace rangeloom {

enum class Strays { LeftOut, Covered };

// `beams` are the sweep's, with any phases.
Arc arcOf(const Sweep& sweep, const std::vector<Beam>& beams, Strays strays);

} // namespace rangeloom
