// Tells the user when a given sensor or view suits the data badly, and what would suit it.
#pragma once

#include "sensor/GivenOptions.h"
#include "sensor/Sweep.h"

namespace rangeloom {

struct CheckedView {
    const PointCloud& cloud; // its points are needed only if it is a sweep
    PointCloud sample;       // those of indicesToCheck()
    std::int64_t points;
    const Pose& pose;
    const SensorModel& model;
    const ImageOptions& options; // that gave the model
    std::function<SweepPtr()>
        sweep; // null if the cloud is none. With even rows, it is asked only for a misfit
};

SharedArray<std::int32_t> indicesToCheck(std::int64_t points);

// Nothing if the model fits.
std::optional<std::string> checkSensor(const CheckedView& view);

// As ImageOptions::pose is typed: "1.2,0,1.9,0,3,0".
std::string poseText(const Pose& pose);

} // namespace rangeloom
