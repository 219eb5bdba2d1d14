// Which pose of a trajectory belongs to which scan.
#pragma once

#include "io/poses/PoseFile.h"

namespace rangeloom {

struct PairedPoses {
    std::vector<Pose> poses;
    const char* how; // "by time"
};

// Each scan's time, in whatever unit it was written: its name if that is no index, or else its line of
// `timesFile` (KITTI's times.txt), which need not exist. Empty unless every scan has one.
std::vector<double> timestampsOf(const std::vector<Path>& scans, const Path& timesFile);

// Divides times since 1970 that are in milli-, micro- or nanoseconds.
void toSeconds(std::vector<double>& times);

// By time for TUM poses; else in order where there are as many as scans; else by each scan's number.
// Throws where none of these settles it.
PairedPoses pairPoses(const std::vector<Path>& scans, const Trajectory& trajectory, const Path& timesFile);

} // namespace rangeloom
