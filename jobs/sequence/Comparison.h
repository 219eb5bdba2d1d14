// A scan and a map, projected alike so that their pixels can be compared.
#pragma once

#include "jobs/Dataset.h"
#include "jobs/Projector.h"
#include "jobs/sequence/Sequence.h"

namespace rl {

// The sensor model of a sequence's scans, under the options that were given.
SharedModel fitSequenceModel(const Sequence& sequence, const ImageOptions& options, const Progress& progress);

struct SequenceImageOptions {
    SequenceView view = SequenceView::Map;
    std::int64_t gap = std::int64_t(settings::gap.initial);
    Path map = {}; // when empty, the scans are joined into one
};

// One image for each scan: of itself, of the map, of scan minus map, or of LiDAR-MOS's residual.
DatasetSummary exportSequenceImages(const Sequence& sequence, const SequenceImageOptions& what,
                                    DatasetOptions options, BackendChoice backend, const Progress& progress);

} // namespace rl
