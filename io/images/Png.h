// PNG images: the range as 16-bit grey, or an 8-bit colour picture. The metadata is in a text chunk named
// "rangeloom".
#pragma once

#include "io/images/ImageFormats.h"

namespace rangeloom {

ImageMetadata writePngImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                            std::vector<std::string>& notes);
Table readPngImage(const InputFile& file);

// 16-bit grey only.
enum class PngContent { Ranges, Classes };
Raster readPng(const InputFile& file, PngContent content = PngContent::Ranges);

// Of one value of 8 or 16 bits a pixel, or of three bytes.
std::string pngBytes(const Raster& raster);

} // namespace rangeloom
