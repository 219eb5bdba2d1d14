#include "core/Unprojector.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace rangeloom {

Unprojector::Unprojector(const SensorModel& model)
{
    const auto direction = [](double degrees, double offsetM) {
        return Direction{std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)), offsetM};
    };
    for (int row = 0; row < model.height; ++row)
        m_rows.push_back(
            direction(model.elevationDeg(row + 0.5), model.beams.empty() ? 0 : model.beams[row].offsetM));
    for (int column = 0; column < model.width; ++column)
        m_columns.push_back(direction(model.azimuthDeg(column + 0.5), 0));
}

glm::dvec3 Unprojector::point(int row, int column, double rangeM) const
{
    // The range is measured from the sensor's origin; `along` is the distance from the beam's own.
    const Direction& beam = m_rows[row];
    const double across = beam.offsetM * beam.cos;
    const double along =
        std::sqrt(std::max(0.0, rangeM * rangeM - across * across)) - beam.offsetM * beam.sin;
    const double rho = along * beam.cos;
    return {rho * m_columns[column].cos, rho * m_columns[column].sin, beam.offsetM + along * beam.sin};
}

} // namespace rangeloom
