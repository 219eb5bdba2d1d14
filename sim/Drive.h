// A simulated drive: a LiDAR on a carrier, with range and pose noise, moving cars and walkers, and true
// labels.
#pragma once

#include "core/PointCloud.h"
#include "core/Settings.h"

namespace rangeloom {

struct DriveSpec {
    std::int64_t scans = std::int64_t(settings::drive.initial);
    std::uint64_t seed = std::uint64_t(settings::seed.initial);
    bool traffic = true;
    Site site = Site::Street;
    Lidar lidar = Lidar::Hdl64;
    Vector3 mountDeg = {};               // the sensor's roll, pitch and yaw on its carrier
    std::optional<double> speedMps = {}; // by default 10, and 0.8 in the room
    double gradeDeg = 4;                 // out of doors
    double rangeNoiseM = 0.02;           // these three are standard deviations, the last two on each axis
    double positionNoiseM = 0.02;
    double angleNoiseDeg = 0.05;

    // Differs for drives whose scans or poses do, but for their number.
    std::uint64_t checksum() const;
};

constexpr double driveScanPeriodS = 0.1;

Pose trueDrivePose(const DriveSpec& spec, std::int64_t scan);

// As a SLAM system would estimate it, with noise.
Pose drivePose(const DriveSpec& spec, std::int64_t scan);

// In the sensor's frame. A ray that meets nothing leaves no point.
PointCloud driveScan(const DriveSpec& spec, std::int64_t scan);

} // namespace rangeloom
