// Drops the returns from what carries the sensor, which would leave a trail through a map.
#pragma once

#include "core/PointCloud.h"
#include "rangeloom/Sequence.h"

namespace rangeloom {

// Throws UsageError for an empty box.
void checkCarrier(const CarrierBox& box);

// The points within the box keep their places, with no return.
PointCloud withoutCarrier(const PointCloud& scan, const CarrierBox& box);

} // namespace rangeloom
