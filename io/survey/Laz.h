// The points of a LAZ file, through the library LASzip where the build found it.
#pragma once

#include "io/survey/LasHeader.h"

#include <functional>

namespace rangeloom {

bool canReadLaz();

// Throws DataError if it cannot be read here, or claims more points than its size can hold.
void checkLaz(const InputFile& file, const LasHeader& header);

// Calls `take`, on any thread, with the records that a LAS file would have, up to `batchRows` at a time.
void unpackLaz(const InputFile& file, const LasHeader& header, std::int64_t batchRows,
               const std::function<void(std::int64_t first, std::string_view records)>& take);

} // namespace rangeloom
