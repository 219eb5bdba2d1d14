// Three ways to tell which beam measured each point.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

struct FoundRings {
    Rings rings;
    std::vector<FittedBeam> beams = {};
    std::vector<int> ids = {}; // each ring's number in the ring field
    bool exact = false;        // every point lies on its beam, as in a scan that was not corrected for motion

    double residualDeg() const;
};

const Field* ringField(const PointCloud& cloud);

std::optional<FoundRings> ringsFromField(const PolarPoints& polar, const Field& field);

// For points stored ring after ring.
std::optional<FoundRings> ringsFromOrder(const PolarPoints& polar);

enum class BeamOrigin { AtSensor, AboveOrBelow };

// For points in any order, from the peaks in the histogram of their elevations.
std::optional<FoundRings> ringsFromElevations(const PolarPoints& polar, BeamOrigin origin);

} // namespace rangeloom
