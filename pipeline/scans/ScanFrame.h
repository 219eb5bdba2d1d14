// Tells what a file's viewpoint means. By the PCD format, it is where the sensor stood among the points. But
// many SLAM systems leave the points in the sensor's frame and store its pose in the world there.
#pragma once

#include "core/PointCloud.h"

#include <functional>

namespace rangeloom {

enum class ScanFrame {
    World,  // the sensor stood at the viewpoint
    Sensor, // it stood at the origin, and the viewpoint is only its pose
};

// By which of the two places the points look like a scan from. Nothing if that is not clear: for a map, or
// where the two places are close together.
std::optional<ScanFrame> frameOfScan(const PointCloud& scan);

// Hardly any point is behind another from there, and the points crowd around it.
bool looksLikeScanFromOrigin(const PointCloud& scan);

// The frame of all the scans; or nothing where they differ, so that each must be asked by frameOfScan().
// `viewpoints` has one for each scan. Scans that cannot be read are passed over.
std::optional<ScanFrame> frameOfScans(const std::vector<Pose>& viewpoints,
                                      const std::function<PointCloud(std::int64_t)>& read);

} // namespace rangeloom
