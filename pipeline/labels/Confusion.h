// Counts how often each label meets each prediction, as the files have them.
#pragma once

#include "pipeline/scans/ScanSource.h"

#include <map>

namespace rangeloom {

constexpr int noClass = 0xFFFF; // as a -1 is read, which many networks give for a point that they ignore

struct Confusion {
    std::map<std::pair<int, int>, std::int64_t> points; // by label and prediction
    std::int64_t scans = 0;

    std::set<int> labels() const;
    std::set<int> predictions() const; // but for noClass
};

// The field "label", if it holds classes.
const Field* classLabelsOf(const std::vector<Field>& fields);

// Of the source's labels and predictions. Both throw FileError.
Confusion confusionOf(const ScanSource& scans, const Progress& progress);
Confusion confusionOf(const Path& labels, const Path& predictions, const Progress& progress);

// For a legend, each label stands for its own prediction. Of a sequence's scans, those that cannot be read
// are passed over, and those with no .label file are sampled.
Confusion labelCountsOf(const Field& labels);
Confusion labelCountsOf(const ScanSource& scans, const Progress& progress);

// Whether it is a .label file, or a folder of those and of no clouds.
bool holdsOnlyLabels(const Path& path);

} // namespace rangeloom
