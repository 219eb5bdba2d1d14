// The Point Cloud Library's format: read in its three encodings, written as binary.
#pragma once

#include "io/Records.h"

namespace rl {

Table readPcd(const InputFile& file, const Progress& progress);

// From the header alone: a table with its viewpoint, metadata and number of rows, but no fields.
Table readPcdHeader(const InputFile& file);

// Takes the fields, the viewpoint and the metadata from `shape`. Binary records follow it.
std::string pcdHeader(const Table& shape, std::int64_t width, std::int64_t height);

} // namespace rl
