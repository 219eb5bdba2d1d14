// Floating-point TIFF images, with the metadata in the ImageDescription tag.
#pragma once

#include "io/InputFile.h"
#include "io/OutputFile.h"
#include "io/Raster.h"

namespace rl {

// As float32, or as float64 where that would change a value (a timestamp, a large index).
void writeTiff(OutputFile& file, const Raster& raster);

// One float32 to a pixel only.
Raster readTiff(const InputFile& file);

} // namespace rl
