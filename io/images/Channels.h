// What the image formats share: from an image to the array of one channel, and from arrays back to points.
#pragma once

#include "core/ChannelStack.h"
#include "io/images/Raster.h"
#include "io/metadata/Metadata.h"

#include <functional>

namespace rangeloom {

// The channel that the options name, with their value in its empty pixels.
Field exportedChannel(const HostImage& image, const ExportOptions& options);

StackOptions stackOptionsOf(const ExportOptions& options, const std::vector<Field>& fields = {});

struct ExportedStack {
    Field values; // float32, plane after plane
    ImageMetadata metadata;
};

// Unset where the options name one channel, and leave its values as they are.
std::optional<ExportedStack> exportedStack(const HostImage& image, const ExportOptions& options,
                                           std::vector<std::string>& notes);

// For a file of one channel, whose metadata has to carry the mask of the pixels that were invented.
ImageMetadata metadataOf(const HostImage& image, const Field& channel);

// H and W, after the layers if there are several.
std::vector<std::int64_t> shapeOf(const SensorModel& model);

// Layers are stacked, the first on top.
Raster rasterOf(const Field& values, const ImageMetadata& metadata);

// Throws unless the raster has the model's size.
void checkShape(const Raster& raster, const SensorModel& model);

// Those that are neither empty nor invented.
SharedArray<std::int32_t> measuredPixels(const Field& range, const std::optional<Field>& invented);

// Removes the mask of invented pixels from the fields, if the metadata says that there is one.
std::optional<Field> takeFillMask(std::vector<Field>& fields, const ImageMetadata& metadata);

// A point for each of the pixels, in the frame of the original cloud.
PointCloud pointsOfPixels(const SharedArray<std::int32_t>& pixels, const ImageMetadata& metadata,
                          const std::function<glm::dvec3(int pixel)>& inSensorFrame);

// A point through the centre of each filled pixel, for a raster of ranges that carries its metadata.
Table pointsOfRanges(const Raster& raster);

} // namespace rangeloom
