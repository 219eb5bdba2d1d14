#include "rangeloom/SensorModel.h"

#include "core/Settings.h"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace rangeloom {

double Beam::slope() const
{
    return std::tan(glm::radians(elevationDeg));
}

double Beam::elevationDegAt(double rhoM) const
{
    return glm::degrees(std::atan(slope() + offsetM / rhoM));
}

bool Beam::operator==(const Beam& other) const
{
    return elevationDeg == other.elevationDeg && offsetM == other.offsetM && ring == other.ring &&
           phaseDeg == other.phaseDeg && sidewaysM == other.sidewaysM;
}

bool SensorModel::operator==(const SensorModel& other) const
{
    const auto values = [](const SensorModel& model) {
        // Binding every member makes a new one a compile error here.
        const auto& [columns, rows, up, down, nearest, farthest, rule, lasers, left, right, depth, slide,
                     name, open] = model;
        return std::tie(columns, rows, up, down, nearest, farthest, rule, lasers, left, right, depth, slide);
    };
    return values(*this) == values(other);
}

void SensorModel::setBeams(std::vector<Beam> newBeams)
{
    if (newBeams.empty())
        fail<UsageError>("a sensor with beam rows needs at least one beam");
    beams = std::move(newBeams);
    std::stable_sort(beams.begin(), beams.end(),
                     [](const Beam& a, const Beam& b) { return a.elevationDeg > b.elevationDeg; });
    height = int(beams.size());
    const auto halfSpacing = [&](int upper) {
        constexpr double leastDeg = 0.1, singleBeamDeg = 0.5;
        return height < 2
                   ? singleBeamDeg
                   : std::max(leastDeg, (beams[upper].elevationDeg - beams[upper + 1].elevationDeg) / 2);
    };
    fovUpDeg = std::min(90.0, beams.front().elevationDeg + halfSpacing(0));
    fovDownDeg = std::max(-90.0, beams.back().elevationDeg - halfSpacing(height - 2));
}

bool isWithinImageLimits(const SensorModel& model)
{
    return model.width <= limits::imageWidth && model.pixelsOfAllLayers() <= limits::imagePixels &&
           model.layers * model.height <= limits::imageHeight;
}

void SensorModel::validate() const
{
    if (!settings::width.allows(width) || !settings::height.allows(height) ||
        pixels() > limits::imagePixels) {
        fail<UsageError>(
            "an image of {} rows and {} columns is past the limits of {} rows, {} columns and {} pixels",
            height, width, limits::imageHeight, limits::imageWidth, countText(limits::imagePixels));
    }
    settings::layers.check(layers);
    if (!isWithinImageLimits(*this))
        fail<UsageError>(
            "{} layers of {} rows and {} columns are past the limits of {} rows and {} pixels in all", layers,
            height, width, limits::imageHeight, countText(limits::imagePixels));
    if (slideColumns < 0 || slideColumns > limits::imageWidth)
        fail<UsageError>("points may slide by 0 to {} columns, not {}", limits::imageWidth, slideColumns);
    constexpr double narrowestViewDeg = 1e-3; // float32 angles could not tell its rows apart
    if (!settings::fovUp.allows(fovUpDeg) || !settings::fovDown.allows(fovDownDeg) ||
        fovUpDeg - fovDownDeg < narrowestViewDeg) {
        fail<UsageError>(
            "the top of the view ({:g}°) must lie above its bottom ({:g}°), within ±90°; angles below "
            "the horizon are negative",
            fovUpDeg, fovDownDeg);
    }
    if (!settings::fovLeft.allows(fovLeftDeg) || !settings::fovRight.allows(fovRightDeg) ||
        spanDeg() < narrowestViewDeg || spanDeg() > 360) {
        fail<UsageError>(
            "the left edge of the view ({:g}°) and its right edge ({:g}°) must differ, by at most a turn; "
            "azimuths to the left are positive",
            fovLeftDeg, fovRightDeg);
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
        if (!(std::abs(beam.elevationDeg) <= 90 && std::abs(beam.phaseDeg) <= 90 &&
              std::abs(beam.offsetM) <= limits::beamOffsetM &&
              std::abs(beam.sidewaysM) <= limits::beamOffsetM))
            fail<UsageError>("a beam must lie within ±90° and ±{:g} m", limits::beamOffsetM);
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

} // namespace rangeloom
