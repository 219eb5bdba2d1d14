// Some drivers write a point even where a beam had no return. It is seldom exactly (0, 0, 0) by the time it
// is stored: Ouster's lie on a small circle about the axis, a change of frame moves them to the sensor's
// place, and motion correction spreads them along the sensor's track.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

// The indices of such points, if the cloud is a sweep about `sensor`, as `polar` has it.
std::vector<std::int32_t> findPlaceholders(const PointCloud& cloud, const Pose& sensor,
                                           const PolarPoints& polar);

} // namespace rangeloom
