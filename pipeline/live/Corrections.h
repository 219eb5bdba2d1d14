// A cleaning as the window holds it, and the user's corrections to it.
#pragma once

#include "pipeline/cleaning/Clean.h"
#include "pipeline/live/LiveFrame.h"

namespace rangeloom {

struct CleanedMap {
    CleanResult result;
    PointBits removed; // of the map's points, before any correction
    PoseEdits poses;   // under which it holds
};

// Of the request's document, under its poses.
std::shared_ptr<const CleanedMap> cleanDocument(const LiveRequest& request, const CleanThresholds& thresholds,
                                                const Progress& progress);

// With the corrections.
PointBits removedPoints(const CleanedMap& cleaned, const Corrections& corrections);
bool isRemoved(const CleanedMap& cleaned, const Corrections& corrections, std::int64_t index);

// The object of a point of the map, through all the scans: the points of it that are removed, or else those
// that are static, as that point is. Empty for the ground. The request has a cleaning.
PointBits objectAt(const LiveRequest& request, std::int64_t index, const Progress& progress);

// What `clean` would save with the request's corrections.
CleanResult correctedResult(const LiveRequest& request, const CleanedMap& cleaned, const Progress& progress);

} // namespace rangeloom
