// Asks how to export an image of every scan: of the sequence that is shown, or of a folder.
#pragma once

#include "pipeline/live/FigureOptions.h"
#include "pipeline/live/LiveFrame.h"

class QWidget;

namespace rangeloom {

struct BatchChoice {
    Path input; // empty for the sequence that is shown
    Path output;
    DatasetOptions options;
};

// It offers the settings of the frame that is shown, and for pictures the colours of `look`.
std::optional<BatchChoice> askForBatch(QWidget* parent, const LiveFrame& shown, const FigureOptions& look);

} // namespace rangeloom
