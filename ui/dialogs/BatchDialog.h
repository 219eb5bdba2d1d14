// Asks how to export a folder of scans.
#pragma once

#include "rangeloom/Dataset.h"

class QWidget;

namespace rangeloom {

struct BatchChoice {
    Path input, output;
    DatasetOptions options;
};

// `shown` holds the window's own settings, which the dialog offers.
std::optional<BatchChoice> askForBatch(QWidget* parent, const Path& input, const ImageOptions& shown,
                                       const std::vector<std::string>& channels);

} // namespace rangeloom
