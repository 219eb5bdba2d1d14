// Fits an image of even rows around what a cloud covers.
#pragma once

#include "sensor/Arc.h"
#include "sensor/GivenOptions.h"

namespace rangeloom {

// What a sensor sees of a cloud, within its range limits.
struct CloudExtent {
    std::int64_t points = 0;
    double topDeg = 0, bottomDeg = 0, nearestM = 0;
    Arc arc = {};
    bool leavesOutStrays = false;

    // Fewer points show neither a density nor a direction, and get the full turn at 2048 columns.
    bool hasShape() const { return points >= 64; }

    void include(const CloudExtent& other);
};

enum class Coverage { AllScans, SomeScans };

struct Resolution {
    double columnsPerTurn = SensorModel().width;
    double pixelAspect = 1; // its height over its width
};

// The options stand in place of what they give.
SensorModel evenRowsAround(const CloudExtent& extent, const Resolution& resolution, Coverage coverage,
                           const ImageOptions& options);

// The most columns that are fitted to a cloud which is no sweep, however dense.
constexpr int mostFittedColumns = 2048;

} // namespace rangeloom
