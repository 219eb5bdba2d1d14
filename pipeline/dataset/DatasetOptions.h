// The rules of DatasetOptions.
#pragma once

#include "pipeline/scans/ScanSource.h"
#include "rangeloom/Dataset.h"

namespace rangeloom {

bool isComparison(SequenceView view);
bool needsMap(SequenceView view);

void checkGaps(const std::vector<std::int64_t>& gaps); // throws UsageError

// "difference" or "residual"; for several gaps "residual_1", "residual_4" and so on; for another view, none.
std::vector<std::string> comparisonChannels(const DatasetOptions& options);

// With the format under its own name, and a comparison's channels named after it. Throws UsageError.
DatasetOptions checked(DatasetOptions options, const ScanSource& scans);

} // namespace rangeloom
