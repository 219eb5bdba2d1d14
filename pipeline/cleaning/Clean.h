// Removes what moved from a map. Every point gathers evidence from the scans in reach
// (gpu/cleaning/EvidenceStage.h), and the objects of its own scan then vote (gpu/cleaning/VoteStage.h).
#pragma once

#include "gpu/cleaning/Evidence.h"
#include "pipeline/map/Partition.h"
#include "rangeloom/Cleaning.h"

namespace rangeloom {

struct CleanResult {
    Partition partition;                         // its parts are the values of PointLabel
    std::vector<SharedArray<Evidence>> evidence; // for each scan, if asked for
    CleanSummary summary;

    PointLabel label(std::int64_t scan, std::int64_t point) const
    {
        return PointLabel(partition.parts[scan][point]);
    }
};

static_assert(Partition::nowhere == std::uint8_t(PointLabel::Invalid));

// With an `evidenceStride` above 0, it also keeps the evidence of one point in that many.
CleanResult cleanScans(const ScanSource& scans, const CleanOptions& options, std::int64_t evidenceStride,
                       const Progress& progress);

} // namespace rangeloom
