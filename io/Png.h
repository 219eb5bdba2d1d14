// PNG images: 16-bit grey or 8-bit colour, with the metadata in a text chunk named "rangeloom".
#pragma once

#include "io/InputFile.h"
#include "io/OutputFile.h"
#include "io/Raster.h"

namespace rl {

void writePng(OutputFile& file, const Raster& raster);

// 16-bit grey only.
Raster readPng(const InputFile& file);

} // namespace rl
