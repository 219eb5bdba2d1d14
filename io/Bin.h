// Bare float32 scans: x, y and z, then up to three more values a point. Nothing in the file says how many.
#pragma once

#include "io/Records.h"

namespace rl {

// With no `floats` given, the layout is told from the contents and the name, or the file is refused.
Table readBin(const InputFile& file, std::optional<int> floats, const Progress& progress);

// KITTI's four floats: x, y, z and intensity, which is 0 where the table has none.
Table asBinTable(const Table& table);

} // namespace rl
