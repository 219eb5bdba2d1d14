// Trajectories as text: KITTI's 3x4 matrices, TUM's timed quaternions, and KITTI's calib.txt.
#pragma once

#include "core/Error.h"
#include "rangeloom/Cloud.h"

#include <vector>

namespace rangeloom {

struct Trajectory {
    std::vector<Pose> poses;
    std::vector<double> timesS; // for TUM poses, which are sorted by them; else empty
};

// The extensions under which pose files are looked for. All are read alike, by their contents.
std::vector<FileFormat> poseFormats();

// A line holds 12 or 16 numbers (a matrix, row by row) or 8 (time tx ty tz qx qy qz qw).
// Under a row of titles that names those eight, they may come in any order, among other columns.
Trajectory readPoses(const Path& path);

// The line "Tr:", which takes points from the LiDAR's frame to the camera's.
Pose readLidarToCamera(const Path& path);

// One time a line, in seconds.
std::vector<double> readTimes(const Path& path);

std::string kittiPoseLine(const Pose& pose);

} // namespace rangeloom
