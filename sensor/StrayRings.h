// Strays are returns that lie off their beam: mostly near ones, which the receiver sees askew. Where enough
// of them agree, they look like the ring of another beam.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

constexpr float strayRangeM = 1;     // within this range, a return may stray
constexpr double strayMissM = 0.015; // by this much

// Gives the points of such rings to the nearest true beam.
void mergeStrayRings(const PolarPoints& polar, FoundRings& found);

} // namespace rangeloom
