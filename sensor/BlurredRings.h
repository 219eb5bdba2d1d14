// For points in any order whose elevations are only near their beams': those of a sweep that was corrected
// for motion, or that is seen from not quite the sensor's place.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

// A ring for each hill in the histogram of the elevations. Nothing unless each has one point a firing.
std::optional<FoundRings> ringsFromBlurredElevations(const PolarPoints& polar);

} // namespace rangeloom
