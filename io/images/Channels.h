// What the image formats share: from an image to the array of one channel, and from arrays back to points.
#pragma once

#include "core/HostImage.h"
#include "io/images/Raster.h"
#include "io/metadata/Metadata.h"

#include <functional>

namespace rangeloom {

// The channel that the options name, with their value in its empty pixels.
Field exportedChannel(const HostImage& image, const ExportOptions& options);

Raster rasterOf(const Field& values, const ImageMetadata& metadata);

// Throws unless the raster has the model's size.
void checkShape(const Raster& raster, const SensorModel& model);

SharedArray<std::int32_t> filledPixels(const Field& range);

// A point for each of the pixels, in the frame of the original cloud.
PointCloud pointsOfPixels(const SharedArray<std::int32_t>& pixels, const Pose& pose,
                          const std::function<glm::dvec3(int pixel)>& inSensorFrame);

// A point through the centre of each filled pixel, for a raster of ranges that carries its metadata.
Table pointsOfRanges(const Raster& raster);

} // namespace rangeloom
