// Drops the returns from what carries the sensor, which would leave a trail through a map.
#pragma once

#include "core/PointCloud.h"
#include "rangeloom/Sequence.h"

namespace rangeloom {

// Throws UsageError for an empty box.
void checkCarrier(const CarrierBox& box);

// The points of `scan` that lie within the box in `stored`, which is the same scan before any correction for
// motion, keep their places with no return.
void dropCarrier(PointCloud& scan, const PointCloud& stored, const CarrierBox& box);

} // namespace rangeloom
