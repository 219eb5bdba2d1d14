// Corrects a sweep for the sensor's motion while it turned.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Moves each point to where the sensor would have seen it from the scan's own pose. Throws DataError if the
// points have no times.
PointCloud deskewed(const ScanSource& scans, std::int64_t index, const PointCloud& scan);

} // namespace rangeloom
