// Bare float32 scans: x, y and z, then up to three more values a point. Nothing in the file says how many.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

// Unless the options give the floats a point, the layout is told from the contents and the name, or the file
// is refused.
Table readBin(const InputFile& file, const ReadOptions& options, const Progress& progress);

// KITTI's four floats: x, y, z and intensity, which is 0 where the table has none.
Table asBinTable(const Table& table);

} // namespace rangeloom
