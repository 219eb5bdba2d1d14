// Turns a pixel and a range back into a point in the sensor's frame, through the pixel's centre.
#pragma once

#include "rangeloom/SensorModel.h"

#include <glm/vec3.hpp>

namespace rangeloom {

class Unprojector {
public:
    explicit Unprojector(const SensorModel& model);
    glm::dvec3 point(int row, int column, double rangeM) const;

private:
    struct Direction {
        double cos, sin;
    };
    struct Row {
        Direction up, phase;
        double offsetM, sidewaysM;
    };
    std::vector<Row> m_rows;
    std::vector<Direction> m_columns;
};

} // namespace rangeloom
