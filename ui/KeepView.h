// What is fitted to the data depends on what is given. So before a control changes one thing, the fitted
// values that would otherwise jump are written into the options.
#pragma once

#include "rangeloom/RangeImage.h"

namespace rangeloom {

inline void keepEdges(ImageOptions& options, const SensorModel& shown)
{
    if (!options.sensor && !shown.isFullTurn()) {
        options.fovLeftDeg = options.fovLeftDeg.value_or(shown.fovLeftDeg);
        options.fovRightDeg = options.fovRightDeg.value_or(shown.fovRightDeg);
    }
}

inline void keepColumns(ImageOptions& options, const SensorModel& shown)
{
    keepEdges(options, shown);
    if (!options.sensor && !options.lossless)
        options.width = options.width.value_or(shown.width);
}

} // namespace rangeloom
