// Recognises a single sweep of a spinning LiDAR: its beams, each point's row, and its firings a turn.
#pragma once

#include "sensor/BeamFit.h"

namespace rangeloom {

struct Sweep {
    std::string source;              // "the field 'ring'"
    std::vector<Beam> beams;         // highest first
    std::vector<double> typicalRhoM; // the horizontal distance of each beam's points
    double residualDeg;              // how far the points lie from their beams, at the median
    SharedArray<std::uint16_t> rows; // of each point
    PolarPoints polar;

    // About one column a firing: as few as keep nearly all the points that more would.
    int width() const;

    // True if the points of each ring are evenly spaced in azimuth, as those of a map are not.
    bool firesEvenly() const;

    // Each point's row in another model of the same sensor. Empty if the model's beams are not this sweep's.
    SharedArray<std::uint16_t> rowsIn(const SensorModel& model) const;
};

enum class RingField {
    IfItFits, // its rings must be cones about the sensor's axis
    Required, // taken at its word, as for a sweep that was tilted to level it
};

std::optional<Sweep> findSweep(const PointCloud& cloud, const Pose& sensor, RingField trust);

} // namespace rangeloom
