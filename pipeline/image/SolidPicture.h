// Finds by trial the finest image of even rows that a cloud can fill.
#pragma once

#include "pipeline/image/LoadedCloud.h"
#include "sensor/EvenRows.h"

namespace rangeloom {

struct SolidPicture {
    CloudExtent extent;
    Resolution resolution;
};

// `extent` is the cloud's from that pose. It stays, unless a few strays make any picture of it nearly empty.
SolidPicture solidPicture(const LoadedCloud& cloud, const Pose& pose, const CloudExtent& extent,
                          const ImageOptions& options);

} // namespace rangeloom
