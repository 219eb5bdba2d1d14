// Floating-point TIFF images, with the metadata in the ImageDescription tag. They are written as float32, or
// as float64 where that would change a value (a timestamp, a large index).
#pragma once

#include "io/images/ImageFormats.h"

namespace rangeloom {

ImageMetadata writeTiffImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                             std::vector<std::string>& notes);
Table readTiffImage(const InputFile& file);

} // namespace rangeloom
