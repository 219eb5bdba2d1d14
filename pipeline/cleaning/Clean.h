// Removes what moved from a map. Each scan's surfaces gather evidence from other scans
// (gpu/cleaning/EvidenceStage.h), its objects get a verdict (gpu/cleaning/Vote.h), and those are followed
// through time (Tracker.h).
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "pipeline/map/Partition.h"
#include "rangeloom/Cleaning.h"

namespace rangeloom {

struct CleanResult {
    Partition partition;                         // its parts are the values of PointLabel
    std::vector<SharedArray<Evidence>> evidence; // for each scan, if asked for
    std::vector<SharedArray<int>> objects;       // with it: the same points' objects in their scan, or -1
    CleanSummary summary;
    CleanOptions options = {}; // with a shard, the scans here count from its first

    PointLabel label(std::int64_t scan, std::int64_t point) const
    {
        return PointLabel(partition.parts[scan][point]);
    }
};

static_assert(Partition::nowhere == std::uint8_t(PointLabel::Invalid));

// Throws DataError, saying what cleaning needs, for too few scans or no poses.
void requireScansToCompare(const ScanSource& scans);

// With an `evidenceStride` above 0, it also keeps the evidence of one point in that many.
CleanResult cleanScans(const ScanSource& scans, const CleanOptions& options, std::int64_t evidenceStride,
                       const Progress& progress);

} // namespace rangeloom
