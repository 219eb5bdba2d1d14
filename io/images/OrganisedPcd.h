// An image as an organised PCD: one point for each pixel, in the cloud's frame, with all its fields.
#pragma once

#include "io/images/ImageFormats.h"

namespace rangeloom {

ImageMetadata writePcdImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                            std::vector<std::string>& notes);
Table readPcdImage(const InputFile& file);

} // namespace rangeloom
