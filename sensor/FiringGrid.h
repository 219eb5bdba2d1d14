// Fits the grid of azimuths on which a raw sweep was fired. With N firings a turn, a beam's points have
//
//   azimuth = 2 pi (k + 1/2) / N + phase + asin(sideways / rho)
//
// for whole k. The right sideways offset is the one under which they all give the same phase.
#pragma once

#include "sensor/Sweep.h"

namespace rangeloom {

struct FiringGrid {
    int perTurn;
    std::vector<Beam> beams; // the sweep's, with their phases and sideways offsets
};

// On a grid of `placesPerFiring` places from one of a beam's firings to its next. KITTI's raw scans need two.
// Nothing if the points lie on no such grid, as after motion correction.
std::optional<FiringGrid> fitFiringGrid(const Sweep& sweep, int placesPerFiring);

} // namespace rangeloom
