// PNG images: the range as 16-bit grey, or an 8-bit colour picture. The metadata is in a text chunk named
// "rangeloom".
#pragma once

#include "io/images/ImageFormats.h"

namespace rangeloom {

ImageMetadata writePngImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                            std::vector<std::string>& notes);
Table readPngImage(const InputFile& file);

// 16-bit grey only.
Raster readPng(const InputFile& file);

} // namespace rangeloom
