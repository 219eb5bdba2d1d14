// Three ways to tell which beam measured each point.
#pragma once

#include "jobs/sensor/BeamFit.h"

namespace rl {

struct FoundRings {
    Rings rings;
    std::vector<FittedBeam> beams = {};
    std::vector<int> ids = {}; // each ring's number in the ring field
    bool exact = false;        // every point lies on its beam, as in a scan that was not corrected for motion

    double residualDeg() const;
};

const Field* ringField(const PointCloud& cloud);

std::optional<FoundRings> ringsFromField(const Polar& polar, const Field& field);

// For points stored ring after ring.
std::optional<FoundRings> ringsFromOrder(const Polar& polar);

// With `searchOffset`, the beams may also start above or below the origin.
std::optional<FoundRings> ringsFromElevations(const Polar& polar, bool searchOffset);

} // namespace rl
