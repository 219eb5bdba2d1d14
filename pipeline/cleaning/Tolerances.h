// The thresholds that follow the data: the size of a scan's scene, and the error of the poses.
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "pipeline/cleaning/SweepBends.h"

namespace rangeloom {

// 1 for a street, about a third for a room and a twentieth for a table top. The scan is in its sensor's
// frame.
double sceneScaleOf(const PointCloud& scan);

// How far apart the scans put the same surfaces: neighbours, scans that stood far apart, and two passes by
// one place.
double measurePoseErrorM(const ScanSource& scans, const Progress& progress);

// A `marginM` that is given takes the place of the one that follows the error; a large one widens the rest
// too.
Tolerance toleranceOf(double scale, double poseErrorM, const SweepMotion& motion,
                      std::optional<double> marginM);

} // namespace rangeloom
