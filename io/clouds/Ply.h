// The Stanford polygon format: its vertices are read, in ASCII or either byte order, and all else ignored.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

Table readPly(const InputFile& file, const ReadOptions& options, const Progress& progress);
std::optional<BinaryPoints> locatePly(const InputFile& file, const ReadOptions& options);

// The table in the types that PLY has: arrays and colours as several properties, 64-bit integers as halves.
Table asPlyTable(const Table& table);

// Takes the fields from `shape`, which asPlyTable() gave. Binary records follow it.
std::string plyHeader(const Table& shape, std::int64_t rows);

} // namespace rangeloom
