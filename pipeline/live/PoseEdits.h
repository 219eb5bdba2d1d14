// The poses of a sequence as the window has changed them. A value never changes, so a frame can keep the one
// that it shows; each edit refers to the one before.
#pragma once

#include "pipeline/map/MergedMap.h"

namespace rangeloom {

struct PoseEdit {
    std::shared_ptr<const PoseEdit> before; // null for the first
    std::int64_t scan;
    Pose pose;
};

using PoseEdits = std::shared_ptr<const PoseEdit>; // null for none

// Of one scan, and of all.
Pose editedPose(const ScanSource& scans, const PoseEdits& edits, std::int64_t scan);
std::vector<Pose> editedPoses(const ScanSource& scans, const PoseEdits& edits);

// The map of those scans, with the points of each moved from one of its poses to the other.
PointCloud movedMap(const MergedMap& map, const std::vector<Pose>& from, const std::vector<Pose>& to);

} // namespace rangeloom
