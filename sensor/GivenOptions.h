// What the given options alone say of an image, before any data is seen.
#pragma once

#include "core/Settings.h"

namespace rangeloom {

// Throws UsageError for options that contradict each other, before any data is read.
void checkOptions(const ImageOptions& options);

// `sensor` with the given options in place of its own values. New left and right edges keep the angle of a
// column, unless the width is given too.
SensorModel overridden(SensorModel sensor, const ImageOptions& options);

// The model, if the options leave nothing to fit. What a maker's file leaves open stays as it is.
std::optional<SensorModel> givenModel(const ImageOptions& options);

// For messages: "vlp16", or "mine.json".
std::string nameOf(const SensorModel& sensor);

// "the beams of vlp16", or "even rows of semantickitti".
std::string rowsOfGiven(const SensorModel& sensor);

// Whether the height or an edge of the view is given, either of which means even rows.
bool setsEvenRows(const ImageOptions& options);

// Whether the width or the left or right edge is given.
bool setsColumns(const ImageOptions& options);

// Whether a side edge follows the data. A given width means the full turn, unless just one edge comes with
// it.
bool fitsEdges(const ImageOptions& options);

// Throws UsageError unless two images of the model can be compared pixel by pixel.
void checkComparable(const SensorModel& model);

// For a model whose columns have changed, since the phases place a beam's firings among the old ones.
void dropPhases(SensorModel& model);

} // namespace rangeloom
