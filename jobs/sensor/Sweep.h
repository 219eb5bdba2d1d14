// Recognises a single sweep of a spinning LiDAR: its beams, each point's row, and its firings a turn.
#pragma once

#include "jobs/sensor/BeamFit.h"

namespace rl {

struct Sweep {
    std::string source;      // "the field 'ring'"
    std::vector<Beam> beams; // highest first
    std::vector<double> typicalRhoM;
    Buffer<std::uint16_t> rows;
    Polar polar;

    // About one column a firing: as few as keep nearly all the points that more would.
    int width() const;

    // Each point's row in another model of the same sensor, or nothing if its beams are others.
    Buffer<std::uint16_t> rowsIn(const SensorModel& model) const;
};

// `insist` takes a ring field at its word, however badly its rings fit.
std::optional<Sweep> findSweep(const PointCloud& cloud, const Pose& sensor, bool insist);

} // namespace rl
