// The thresholds that follow the data: the size of a scan's scene, and the error of the poses.
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// 1 for a street, about a third for a room and a twentieth for a table top. The scan is in its sensor's
// frame.
double sceneScaleOf(const PointCloud& scan);

struct SequenceError {
    double poseM;      // how far apart the scans put the same surfaces
    bool mayHaveBends; // its sweeps were not corrected for motion here
};

// From neighbours, from scans that stood far apart, and from two passes by one place.
SequenceError measureError(const ScanSource& scans, const Progress& progress);

// A `marginM` that is given takes the place of the one that follows the error; a large one widens the rest
// too.
Tolerance toleranceOf(double scale, const SequenceError& error, std::optional<double> marginM);

} // namespace rangeloom
