// The times.txt that goes with what is made from a recording: line i has the stamp of frame i, in seconds. It
// lists every frame, so that all parts and shards of a job write the same one.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Both do nothing for scans that are not a recording's.

// Throws FileError if it would replace other times, unless those came with results that are being replaced.
enum class EarlierResults { None, Replaced };
void checkStampsFile(const ScanSource& scans, const Path& folder, EarlierResults earlier);

void writeStampsFile(const ScanSource& scans, const Path& folder, const Progress& progress);

} // namespace rangeloom
