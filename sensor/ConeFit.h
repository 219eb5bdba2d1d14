// Finds a sensor's place and tilt from pieces of its rings. Each result keeps the yaw that it was started
// with, since rings do not show one, and is nothing if the pieces lie on no cones.
#pragma once

#include "sensor/ConeSolver.h"

#include <optional>

namespace rangeloom {

// Where nothing is known but the cloud's own axes, which are those of `stored`.
std::optional<Pose> fitCones(const std::vector<RingPiece>& pieces, const Pose& stored);

// From a start that is nearly right.
std::optional<SensorTrack> refineCones(const std::vector<RingPiece>& pieces, const SensorTrack& start,
                                       Motion motion);

// For rings that all lie on flat ground, and so show the sensor's axis but not its height.
constexpr double usualMountM = 1.5;
std::optional<Pose> fitCirclesOnGround(const std::vector<RingPiece>& pieces, const Pose& stored);

} // namespace rangeloom
