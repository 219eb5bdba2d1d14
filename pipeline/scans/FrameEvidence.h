// Measurements that show where a scan's sensor stood. ScanFrame.cpp weighs them.
#pragma once

#include "core/PointCloud.h"

namespace rangeloom {

// The share of the points that lie well behind another, as seen from `place`. A sensor cannot measure what
// is behind something else, so from its own place this is near 0, however the scan was turned or thinned.
double occludedShare(const PointCloud& scan, const glm::dvec3& place);

// How far a sweep's points lie from cones about the sensor's axis, in degrees. Nothing if it is no sweep.
std::optional<double> ringResidualDeg(const PointCloud& scan, const Pose& sensor);

// The geometric mean of the points' distances from `place`, which the nearest points decide.
double typicalDistanceM(const PointCloud& scan, const glm::dvec3& place);

glm::dvec3 centroidOf(const PointCloud& scan);

// Of the directions from `place` in which both clouds have a point, the share in which their ranges differ.
double disagreeingShare(const PointCloud& a, const PointCloud& b, const glm::dvec3& place);

} // namespace rangeloom
