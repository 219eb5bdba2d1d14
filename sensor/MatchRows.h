// Pairs the beams of a sweep with those of a model of the same sensor.
#pragma once

#include "sensor/Sweep.h"

namespace rangeloom {

struct RowMatch {
    std::vector<int> rowOfBeam; // empty if the model has too few beams
    double meanApartDeg = INFINITY;
    bool fits = false;       // the model's beams lie about where the sweep's do
    bool isSameMake = false; // it fits, or would if all the beams were raised by one small angle
    bool isBinding =
        false; // points take these rows in a given sensor: it is the same make, or they have a ring field
};

RowMatch matchRows(const Sweep& sweep, const SensorModel& model);

// Each point's row in the model; `placeholderRow` for a point that stands for no return.
SharedArray<std::uint16_t> rowsOfPoints(const Sweep& sweep, const RowMatch& match,
                                        std::uint16_t placeholderRow);

} // namespace rangeloom
