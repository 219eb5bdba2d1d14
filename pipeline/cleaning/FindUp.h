// Which way is up in a sequence's world, whose z need not be: it is often the first scan's.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// A unit vector, from the poses and a few of the scans.
glm::dvec3 findUp(const ScanSource& scans, const Progress& progress);

// A frame at the sensor, in the sensor's own, whose z is up and whose x is as near to the sensor's as it can
// be.
Pose levelFrame(const Pose& sensor, const glm::dvec3& up);

} // namespace rangeloom
