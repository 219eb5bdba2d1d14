// ASPRS's LAS 1.0 to 1.4, and LAZ, which is LAS with its points compressed.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

Table readLas(const InputFile& file, const ReadOptions& options, const Progress& progress);

// In the smallest point format that has the fields of `shape`; the others become extra bytes.
std::unique_ptr<RowWriter> startLas(OutputFile& file, const Table& shape, std::int64_t rows);

} // namespace rangeloom
