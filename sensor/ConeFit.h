// Finds a sensor's place and tilt from pieces of its rings. In the sensor's frame each lies on a cone,
// z = offset + rho * slope. For a given pose that is a line fit, so Gauss-Newton steps move only the pose.
// The offsets are drawn toward 0, which settles the height.
#pragma once

#include "core/Geometry.h"

#include <optional>
#include <vector>

namespace rangeloom {

using RingPiece = std::vector<glm::dvec3>; // some points of one beam

// From each start in turn. The best result has the yaw of the first start, since rings do not show one.
// Nothing if the pieces lie on no cones, or leave the height open, as flat ground alone does.
std::optional<Pose> fitCones(const std::vector<RingPiece>& pieces, const std::vector<Pose>& starts);

// Places from which to start, where nothing is known: amid the points, upright or along the rings' own axis.
std::vector<Pose> startsAmid(const std::vector<RingPiece>& pieces, const Pose& stored);

} // namespace rangeloom
