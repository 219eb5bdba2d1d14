// Writes a sequence's poses so that the file can stand in for the one that it was opened with.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Throws where writePoses() would for the path's sake.
void checkPosesOutput(const ScanSource& scans, const Path& path);

// Those of the whole sequence, also for a part that frames() cut. Returns notes on how they were written.
std::vector<std::string> writePoses(const ScanSource& scans, const Path& path);

} // namespace rangeloom
