// What the window does with a sequence's poses, in the background.
#pragma once

#include "pipeline/live/LiveFrame.h"
#include "rangeloom/Alignment.h"

namespace rangeloom {

// The pose of the request's scan, fitted to the other scans or to the map file. Unset if no pose fits better.
std::optional<Pose> snappedPose(const LiveRequest& request, const Progress& progress);

// The scores under the request's poses. `known` are those under `knownFor`, of which only the scans near one
// that has moved since are scored again; with none, all are.
PoseScores currentScores(const LiveRequest& request, const PoseScores& known, const PoseEdits& knownFor,
                         const Progress& progress);

} // namespace rangeloom
