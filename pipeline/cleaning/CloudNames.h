// The names of the two clouds that a cleaning writes.
#pragma once

#include "pipeline/scans/ScanSource.h"
#include "rangeloom/Cleaning.h"

namespace rangeloom {

// Throws UsageError for a format that does not keep every field.
std::string cloudExtensionOf(const ScanSource& scans, const CleanOptions& options);

// "static.pcd", or a shard's "static.03-of-16.pcd", which sort in the order of their scans.
std::string cloudName(std::string_view stem, const ScanSource& scans, const CleanOptions& options);

} // namespace rangeloom
