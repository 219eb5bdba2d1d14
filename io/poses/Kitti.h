// KITTI's own files: the calibrations, the raw data's GPS and IMU records, and its rows of poses.
#pragma once

#include "io/poses/PoseFile.h"

namespace rangeloom {

// From a LiDAR's axes to those of a camera that looks ahead, with x right, y down and z forward.
Pose usualLidarToCamera();

// The line "Tr:" of calib.txt, which takes points from the LiDAR's frame to the camera's; unset without one.
std::optional<Pose> readLidarToCamera(const Path& path);

// calib_imu_to_velo.txt, which takes points from the IMU's frame to the LiDAR's.
Pose readImuToLidar(const Path& path);

// The folder oxts/, or its data/. The poses are the IMU's, with x east, y north and z up, from its first
// place.
PoseFile readOxts(const Path& folder);

// Twelve numbers and a line feed.
std::string kittiPoseLine(const Pose& pose);

} // namespace rangeloom
