// A simulated drive down the generated street: a 64-beam sensor with range and pose noise, hills,
// moving cars and walkers, and true labels.
#pragma once

#include "core/Settings.h"
#include "jobs/sequence/Sequence.h"

namespace rl {

struct DriveSpec {
    std::int64_t scans = std::int64_t(settings::drive.initial);
    std::uint64_t seed = std::uint64_t(settings::seed.initial);
    bool traffic = true;
    double gradeDeg = 4;
    double rangeNoiseM = 0.02; // these three are standard deviations, the last two on each axis
    double positionNoiseM = 0.02;
    double angleNoiseDeg = 0.05;
};

Sequence simulateDrive(const DriveSpec& spec);

// In the KITTI layout: velodyne/, labels/, poses.txt, calib.txt and times.txt. The folder must be new or
// empty.
void saveDrive(const Sequence& drive, const Path& folder, const Progress& progress);

} // namespace rl
