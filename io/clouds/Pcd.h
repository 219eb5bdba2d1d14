// The Point Cloud Library's format: read in its three encodings, written as binary.
#pragma once

#include "io/clouds/Records.h"

namespace rangeloom {

Table readPcd(const InputFile& file, const ReadOptions& options, const Progress& progress);
std::optional<BinaryPoints> locatePcd(const InputFile& file, const ReadOptions& options);

// From the header alone.
std::optional<Pose> readPcdViewpoint(const InputFile& file);

// Takes the fields, the viewpoint and the metadata from `shape`. Binary records follow it.
std::string pcdHeader(const Table& shape, std::int64_t width, std::int64_t height);

// Organised if `shape` is, and has all the rows.
inline std::string pcdHeaderForRows(const Table& shape, std::int64_t rows)
{
    return shape.gridWidth > 0 && shape.rows == rows
               ? pcdHeader(shape, shape.gridWidth, rows / shape.gridWidth)
               : pcdHeader(shape, rows, 1);
}

} // namespace rangeloom
