// Which pose of a trajectory belongs to which scan.
#pragma once

#include "io/Poses.h"

namespace rl {

struct PairedPoses {
    std::vector<Pose> poses;
    const char* how; // "by time"
};

// By time for TUM poses; else in order where there are as many as scans; else by each scan's number.
// `timesFile` (KITTI's times.txt) need not exist. Throws where none of these settles it.
PairedPoses pairPoses(const std::vector<Path>& scans, const Trajectory& trajectory, const Path& timesFile);

} // namespace rl
