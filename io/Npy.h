// NumPy's .npy arrays, and .npz archives of them.
#pragma once

#include "io/InputFile.h"
#include "io/OutputFile.h"
#include "io/Raster.h"

#include <map>

namespace rl {

struct NamedArray {
    Field values;
    std::vector<std::int64_t> shape; // without the field's own count, which becomes a last axis if above 1
};

void writeNpy(OutputFile& file, const Raster& raster);
Raster readNpy(const InputFile& file);

// The metadata becomes an array "meta" of one string.
void writeNpz(OutputFile& file, const std::vector<NamedArray>& arrays, const std::string& metadata);

struct NpzImages {
    std::vector<Raster> rasters; // named by their values; all but "pixel" and "pose"
    std::string metadata;
};

NpzImages readNpz(const InputFile& file);

} // namespace rl
