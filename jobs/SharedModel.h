// One sensor model for a whole set of scans.
#pragma once

#include "core/ImageOptions.h"
#include "core/PointCloud.h"
#include "core/Progress.h"

namespace rl {

struct SharedModel {
    SensorModel model;
    std::string rowsReason = {};
    std::vector<std::string> notes = {};
    std::int64_t typicalPoints = 0;
};

// Fitted from up to eight scans spread over the set. Scans that cannot be read are passed over, unless all
// are.
SharedModel fitSharedModel(std::int64_t scans, const std::function<PointCloud(std::int64_t)>& read,
                           const ImageOptions& options, const Progress& progress);

} // namespace rl
