// Finds by trial the finest image of even rows that a cloud can fill.
#pragma once

#include "pipeline/image/LoadedCloud.h"
#include "sensor/EvenRows.h"

namespace rangeloom {

// `extent` is the cloud's from that pose.
Resolution solidResolution(const LoadedCloud& cloud, const Pose& pose, const CloudExtent& extent,
                           const ImageOptions& options);

} // namespace rangeloom
