#include "core/SensorModel.h"

#include <glm/trigonometric.hpp>

#include <algorithm>

namespace rl {

double Beam::slope() const
{
    return std::tan(glm::radians(elevationDeg));
}

double Beam::elevationDegAt(double rhoM) const
{
    return glm::degrees(std::atan(slope() + offsetM / rhoM));
}

void SensorModel::setBeams(std::vector<Beam> newBeams)
{
    beams = std::move(newBeams);
    height = int(beams.size());
    const auto halfSpacing = [&](int upper) {
        constexpr double leastDeg = 0.1;
        return height < 2
                   ? 0.5
                   : std::max(leastDeg, (beams[upper].elevationDeg - beams[upper + 1].elevationDeg) / 2);
    };
    fovUpDeg = std::min(89.0, beams.front().elevationDeg + halfSpacing(0));
    fovDownDeg = std::max(-89.0, beams.back().elevationDeg - halfSpacing(height - 2));
}

void SensorModel::validate() const
{
    if (!settings::width.allows(width) || !settings::height.allows(height) ||
        pixels() > limits::imagePixels) {
        fail<UsageError>(
            "an image of {} rows and {} columns is past the limits of {} rows, {} columns and {} pixels",
            height, width, limits::imageHeight, limits::imageWidth, countText(limits::imagePixels));
    }
    if (!settings::fovUp.allows(fovUpDeg) || !settings::fovDown.allows(fovDownDeg) ||
        fovUpDeg - fovDownDeg < 1e-3) {
        fail<UsageError>(
            "the top of the view ({:g}°) must lie above its bottom ({:g}°), within ±90°; angles below "
            "the horizon are negative",
            fovUpDeg, fovDownDeg);
    }
    if (!settings::minRange.allows(minRangeM) || !(maxRangeM > minRangeM))
        fail<UsageError>(
            "the maximum range ({:g} m) must exceed the minimum ({:g} m), and neither be negative", maxRangeM,
            minRangeM);
    if (beams.empty())
        return;
    if (beams.size() > limits::beams || int(beams.size()) != height)
        fail<UsageError>("{} beams do not make {} rows, of at most {}", beams.size(), height, limits::beams);
    double above = fovUpDeg;
    for (const Beam& beam : beams) {
        if (!(std::abs(beam.elevationDeg) <= limits::beamElevationDeg) || !(std::abs(beam.offsetM) <= 10))
            fail<UsageError>("a beam must lie within ±{:g}° and ±10 m", limits::beamElevationDeg);
        if (beam.elevationDeg > above || beam.elevationDeg < fovDownDeg)
            fail<UsageError>("the beams must run from the highest down, inside the view");
        above = beam.elevationDeg;
    }
}

double SensorModel::elevationDeg(double row) const
{
    if (beams.empty())
        return fovUpDeg - (fovUpDeg - fovDownDeg) * row / height;
    return beams[std::clamp(int(row), 0, height - 1)].elevationDeg;
}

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

} // namespace rl
