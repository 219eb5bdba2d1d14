// Finds the poses and the times of scans on disk.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Fills in the source's poses from the file that the options name, or that lies beside the scans, if there is
// one. Adds that file to its inputs, and a note on how it was read.
void findPoses(ScanSource& source, const ScanOptions& options);

// In seconds. Empty unless the files' names or a times.txt beside them give one for every scan.
std::vector<double> findTimes(const std::vector<Path>& files);

} // namespace rangeloom
