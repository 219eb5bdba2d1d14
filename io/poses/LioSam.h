// LIO-SAM's transformations.pcd: a point for each keyframe, with x, y and z, roll, pitch and yaw in radians,
// its time in seconds, and its number as the intensity.
#pragma once

#include "io/poses/PoseFile.h"

namespace rangeloom {

PoseFile readLioSamPoses(const Path& path);

// A copy of the file, in which the keyframes of some rows have other poses.
void writeLioSamPoses(const PoseFile& file, const std::vector<std::pair<std::int64_t, Pose>>& rows,
                      const Path& path);

} // namespace rangeloom
