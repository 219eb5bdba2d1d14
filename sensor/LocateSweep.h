// Finds a sweep wherever it is stored: in the sensor's frame, a vehicle's or the world's.
#pragma once

#include "sensor/Sweep.h"

namespace rangeloom {

// The sweep about `stored`, where the cloud says that the sensor is; or about another pose, if its rings fit
// that far better.
std::optional<Sweep> locateSweep(const PointCloud& cloud, const Pose& stored, double minRangeM);

// The sweep about a pose that the user gave, if that is where its sensor was: any yaw, and otherwise near
// enough for a pose that was measured on the vehicle. `own` is what locateSweep() gave for `stored`.
std::optional<Sweep> sweepAtPose(const PointCloud& cloud, const Sweep& own, const Pose& stored,
                                 const Pose& given);

} // namespace rangeloom
