// A point to a line, with or without titles: .xyz, .txt, .csv and .pts.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

Table readTextCloud(const InputFile& file, const ReadOptions& options, const Progress& progress);

// Throws DataError unless its first lines are those of a cloud.
void checkTextCloud(const InputFile& file);

// Text has no types, so its columns are parsed as float64. This gives those of colours, normals, intensities
// and rings the types that they have in other formats.
void narrowTextFields(Table& table);

} // namespace rangeloom
