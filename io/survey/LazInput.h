// What LASzip is given of a file. That library believes what it is told, and damage can crash it.
#pragma once

#include "io/survey/LasHeader.h"

#include <streambuf>

namespace rangeloom {

// Throws DataError unless the items of a point, the table of chunks and the sizes of their layers fit the
// file.
void checkCompression(const InputFile& file, const LasHeader& header);

// The file, with a header that has nothing but LASzip's own record.
std::unique_ptr<std::streambuf> tidiedLaz(const InputFile& file, const LasHeader& header);

} // namespace rangeloom
