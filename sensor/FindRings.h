// Tells which beam measured each point from the geometry alone. RingLabels.h has the ways that need none.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

// For points stored ring after ring.
std::optional<FoundRings> ringsFromOrder(const PolarPoints& polar);

enum class BeamOrigin { AtSensor, AboveOrBelow };

// For points in any order, from the peaks in the histogram of their elevations.
std::optional<FoundRings> ringsFromElevations(const PolarPoints& polar, BeamOrigin origin);

} // namespace rangeloom
