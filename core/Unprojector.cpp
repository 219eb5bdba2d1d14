#include "core/Unprojector.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace rangeloom {

Unprojector::Unprojector(const SensorModel& model)
{
    const auto direction = [](double degrees) {
        return Direction{std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))};
    };
    for (int row = 0; row < model.height; ++row) {
        const Beam beam = model.beams.empty() ? Beam() : model.beams[row];
        m_rows.push_back({direction(model.elevationDeg(row + 0.5)), direction(beam.phaseDeg), beam.offsetM,
                          beam.sidewaysM});
    }
    for (int column = 0; column < model.width; ++column)
        m_columns.push_back(direction(model.azimuthDeg(column + 0.5)));
}

glm::dvec3 Unprojector::point(int row, int column, double rangeM) const
{
    // The range is measured from the sensor's origin; `along` is the distance from the beam's own.
    const Row& beam = m_rows[row];
    const double across = beam.offsetM * beam.up.cos;
    const double along =
        std::sqrt(std::max(0.0, rangeM * rangeM - across * across)) - beam.offsetM * beam.up.sin;
    double ahead = along * beam.up.cos, left = 0; // in the direction of the column's centre, and across it
    if (beam.sidewaysM != 0 || beam.phase.sin != 0) {
        const double fired = std::sqrt(std::max(0.0, ahead * ahead - beam.sidewaysM * beam.sidewaysM));
        ahead = fired * beam.phase.cos - beam.sidewaysM * beam.phase.sin;
        left = fired * beam.phase.sin + beam.sidewaysM * beam.phase.cos;
    }
    const Direction& centre = m_columns[column];
    return {ahead * centre.cos - left * centre.sin, ahead * centre.sin + left * centre.cos,
            beam.offsetM + along * beam.up.sin};
}

} // namespace rangeloom
