// Two sensors on one axis, whose sweeps were joined, may give their beams the same numbers.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

// Splits each ring whose points lie on two beams, and drops the rings' numbers. Returns whether it did.
bool splitStackedRings(const PolarPoints& polar, FoundRings& found);

} // namespace rangeloom
