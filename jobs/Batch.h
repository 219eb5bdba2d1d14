// Converts many scans to range images. Each worker reads, projects and writes one scan at a time, so
// the three overlap and memory stays bounded.
#pragma once

#include "io/CloudFile.h"
#include "jobs/Dataset.h"

namespace rl {

// Files stand for themselves, and folders for the scans in them (or in their velodyne/ or Scans/).
std::vector<Path> expandInputs(const std::vector<Path>& inputs);

DatasetSummary exportScans(const std::vector<Path>& files, const ReadOptions& reading, DatasetOptions options,
                           BackendChoice backend, const Progress& progress);

} // namespace rl
