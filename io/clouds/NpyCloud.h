// A NumPy array of points: N x 3 or wider; H x W x 3 or wider, as an organised cloud; or records with the
// fields x, y and z.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

Table readNpyCloud(const InputFile& file, const ReadOptions& options, const Progress& progress);

// Throws DataError unless its header is that of a cloud.
void checkNpyCloud(const InputFile& file);

} // namespace rangeloom
