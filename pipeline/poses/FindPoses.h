// Finds the file that holds the poses of scans on disk.
#pragma once

#include "core/Error.h"

#include <vector>

namespace rangeloom {

// Beside the scans, or else beside their folder; or KITTI's oxts/. Empty if there is none. Throws where
// several may be meant.
Path findPoseFile(const Path& scanFolder);

// Takes out the clouds that are no scans: a file of poses, and the maps that LIO-SAM saves beside its own.
void dropPoseClouds(std::vector<Path>& clouds, const Path& namedPoses);

} // namespace rangeloom
