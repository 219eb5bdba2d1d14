// Tells the user when a sensor model does not suit the data.
#pragma once

#include "core/PointCloud.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

// Measured on a sample of the points. Nothing if the model fits.
std::optional<std::string> checkSensor(const PointCloud& cloud, const Pose& sensor, const SensorModel& model,
                                       const std::string& name);

} // namespace rangeloom
