// The rays of the simulator's sensors.
#pragma once

#include "core/Settings.h"
#include "core/Vec3.h"

namespace rangeloom {

std::int64_t raysPerScan(Lidar lidar);

// Of unit length, in the sensor's frame. A spinning sensor's come ring after ring from the top, as KITTI
// stores them; those of a non-repetitive one differ in every scan.
Vec3 rayOf(Lidar lidar, std::int64_t scan, std::int64_t ray);

} // namespace rangeloom
