// Finds the scans and poses of a sequence on disk.
#pragma once

#include "core/Settings.h"
#include "io/CloudFile.h"
#include "jobs/sequence/Sequence.h"

namespace rl {

struct SequenceOptions {
    Path poses = {}; // when empty, they are looked for
    PoseFrame poseFrame = PoseFrame::Auto;
    ReadOptions reading = {};
};

// In the folder's velodyne/, scans/ or pcd/ if it has one, else in the folder itself. Throws if there are
// none.
std::vector<Path> scansIn(const Path& folder);

// A single scan makes a sequence of one, posed at its viewpoint.
Sequence openSequence(const Path& path, const SequenceOptions& options, const Progress& progress = {});

} // namespace rl
