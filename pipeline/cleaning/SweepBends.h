// A sweep that was not corrected for motion shows a pole in another place from ahead than from abeam, just as
// if the pole walked. The files do not say whether they were corrected, so the scans themselves are asked.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// The part of the sensor's motion within a sweep by which that may be bent, along the world's axes.
struct SweepMotion {
    glm::dvec3 travelM{0.0}, turnRad{0.0};
    bool isUncorrected = false; // so that this is all of the motion
};

struct SweepBends {
    std::vector<SweepMotion> motions; // one for each scan
    std::vector<std::string> notes;
};

// Sweeps count as bent unless upright things agree better as they are than when corrected for either way of
// spinning. `scale` is that of the scene.
SweepBends findSweepBends(const ScanSource& scans, const glm::dvec3& up, double scale, double poseErrorM);

} // namespace rangeloom
