// A simulated drive down the generated street: a 64-beam sensor with range and pose noise, hills, moving cars
// and walkers, and true labels.
#pragma once

#include "core/PointCloud.h"
#include "core/Settings.h"

namespace rangeloom {

struct DriveSpec {
    std::int64_t scans = std::int64_t(settings::drive.initial);
    std::uint64_t seed = std::uint64_t(settings::seed.initial);
    bool traffic = true;
    double gradeDeg = 4;
    double rangeNoiseM = 0.02; // these three are standard deviations, the last two on each axis
    double positionNoiseM = 0.02;
    double angleNoiseDeg = 0.05;
};

constexpr double driveScanPeriodS = 0.1;

// As a SLAM system would estimate it, with noise.
Pose drivePose(const DriveSpec& spec, std::int64_t scan);

// In the sensor's frame, ring after ring from the top, as KITTI stores them. A ray that meets nothing leaves
// no point.
PointCloud driveScan(const DriveSpec& spec, std::int64_t scan);

} // namespace rangeloom
