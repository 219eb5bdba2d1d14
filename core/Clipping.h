// Cuts clouds to a ClipBox. `toBox` takes a cloud's coordinates into the frame of the box.
#pragma once

#include "core/ClipTest.h"
#include "core/PointCloud.h"
#include "rangeloom/Cloud.h"

namespace rangeloom {

// For points whose float32 coordinates are relative to `origin`.
ClipTest clipTestOf(const ClipBox& box, const Pose& toBox, const glm::dvec3& origin);

// The points beyond the box keep their places, with no return.
PointCloud clipped(const PointCloud& cloud, const ClipBox& box, const Pose& toBox);

// "-inf,-inf,0,inf,inf,2.5"
std::string clipText(const ClipBox& box);

} // namespace rangeloom
