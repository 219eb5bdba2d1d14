// Samples of points that one beam measured, taken without knowing where the sensor stood.
#pragma once

#include "sensor/ConeFit.h"
#include "sensor/Sweep.h"

namespace rangeloom {

// One piece for each of some labels.
std::vector<RingPiece> piecesOfLabels(const PointCloud& cloud, const RingLabels& labels);
std::vector<RingPiece> piecesOfSweep(const PointCloud& cloud, const Sweep& sweep);

// For points stored ring after ring: short runs of the file, of which few hold the end of a ring.
std::vector<RingPiece> piecesOfRuns(const PointCloud& cloud);

// For points stored firing after firing, with those that had no return left out: chains from a point to the
// nearest of the next firing's, for as long as they stay on one surface.
std::vector<RingPiece> piecesOfChains(const PointCloud& cloud);

} // namespace rangeloom
