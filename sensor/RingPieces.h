// Samples of points that one beam measured, taken without knowing where the sensor stood.
#pragma once

#include "sensor/ConeSolver.h"
#include "sensor/Sweep.h"

namespace rangeloom {

// One piece for each of some labels.
std::vector<RingPiece> piecesOfLabels(const PointCloud& cloud, const RingLabels& labels);
std::vector<RingPiece> piecesOfSweep(const PointCloud& cloud, const Sweep& sweep);

// For points stored ring after ring: short runs of the file, of which few hold the end of a ring.
std::vector<RingPiece> piecesOfRuns(const PointCloud& cloud);

// For points stored firing after firing, with those that had no return left out: chains from a point to the
// nearest of the next firing's. Nearest in space keeps a chain to one surface. Nearest in direction, from
// about where the sensor was, gives far longer ones.
std::vector<RingPiece> piecesOfChains(const PointCloud& cloud,
                                      const std::optional<SensorTrack>& seenFrom = {});

// The cloud as if the sensor had stood still at the start of its track.
PointCloud withoutTravel(const PointCloud& cloud, const glm::dvec3& travel);

} // namespace rangeloom
