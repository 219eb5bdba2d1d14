// What the user asked of a range image. Whatever is unset is fitted to the data.
#pragma once

#include "core/Pose.h"
#include "core/SensorModel.h"

namespace rl {

struct ImageOptions {
    std::optional<int> width = {}, height = {};
    std::optional<double> fovUpDeg = {}, fovDownDeg = {}, minRangeM = {}, maxRangeM = {};
    std::optional<Outside> outside = {};
    Rows rows = Rows::Auto;
    std::optional<SensorModel> sensor = {}; // the other options override its values
    std::string sensorName = {};
    std::optional<Pose> pose = {};

    bool setsEvenRows() const { return height || fovUpDeg || fovDownDeg; }
    bool operator==(const ImageOptions&) const = default;
};

} // namespace rl
