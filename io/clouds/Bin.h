// Bare scans of float32 or float64: x, y and z, then any more values of each point.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

Table readBin(const InputFile& file, const ReadOptions& options, const Progress& progress);
std::optional<BinaryPoints> locateBin(const InputFile& file, const ReadOptions& options);

// KITTI's four floats: x, y, z and intensity, which is 0 where the table has none.
Table asBinTable(const Table& table);

} // namespace rangeloom
