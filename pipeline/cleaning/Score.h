// Compares a cleaning with true labels.
#pragma once

#include "core/PointCloud.h"
#include "rangeloom/Cleaning.h"

namespace rangeloom {

// Adds a scan, if it has true labels. `decided` holds a PointLabel for each of its points.
void addToScore(std::optional<CleanScore>& score, const PointCloud& scan,
                const SharedArray<std::uint8_t>& decided);

} // namespace rangeloom
