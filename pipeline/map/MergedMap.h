// Joins the scans of a sequence into a map in memory, in the world's frame and in driving order.
#pragma once

#include "gpu/spatial/DeviceCloud.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Invalid points keep their places, so that each point can be traced to its scan.
struct MergedMap {
    PointCloud cloud;
    std::vector<std::int64_t> starts = {}; // of each scan
    std::int64_t stride = 1;               // it holds every stride-th point of each scan

    std::vector<std::string> notes = {};

    // None, for a map that is not of a sequence's scans.
    PointRange pointsOf(std::int64_t scan) const;

    // The scan that a point came from, and its index in that scan.
    std::pair<std::int64_t, std::int64_t> sourceOf(std::int64_t index) const;
};

// Scans with no poses, such as a survey's tiles, can still be joined if they lie in the world's frame
// already: by their coordinate system, by lying far from the origin, or by their frame's name unless their
// shape belies it. Throws for any others.
ScanSource withPosesForMerging(const ScanSource& scans);

enum class MapFields { All, None };

// A map that would exceed `mostPoints` is thinned evenly.
MergedMap buildMap(const ScanSource& sequence, MapFields kept, std::int64_t mostPoints,
                   const Progress& progress);

} // namespace rangeloom
