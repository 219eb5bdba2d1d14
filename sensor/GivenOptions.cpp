#include "sensor/GivenOptions.h"

#include <algorithm>
#include <cmath>

namespace rangeloom {
namespace {

void overrideColumns(SensorModel& sensor, const ImageOptions& options)
{
    constexpr double roundingColumns = 1e-3;
    const double columnDeg = sensor.spanDeg() / sensor.width, leftDeg = sensor.fovLeftDeg;
    sensor.fovLeftDeg = options.fovLeftDeg.value_or(sensor.fovLeftDeg);
    sensor.fovRightDeg = options.fovRightDeg.value_or(sensor.fovRightDeg);
    const double columns = sensor.spanDeg() / columnDeg;
    sensor.width = options.width.value_or(
        columns >= 1 ? int(std::min<double>(std::round(columns), limits::imageWidth)) : 1);
    if (std::abs(sensor.width - columns) > roundingColumns ||
        std::abs(std::remainder((sensor.fovLeftDeg - leftDeg) / columnDeg, 1.0)) > roundingColumns)
        dropPhases(sensor);
}

} // namespace

void checkOptions(const ImageOptions& options)
{
    if (options.rows == Rows::Beams && setsEvenRows(options))
        fail<UsageError>(
            "Rows::Beams takes its rows from the beams, so it goes with neither ImageOptions::height nor "
            "ImageOptions::fovUpDeg nor ImageOptions::fovDownDeg");
    if (options.rows == Rows::Beams && options.sensor && options.sensor->beams.empty())
        fail<UsageError>("Rows::Beams needs beams, and {} has even rows", nameOf(*options.sensor));
    overridden(options.sensor.value_or(SensorModel()), options).validate();
    options.pose.value_or(Pose()).validate();
}

SensorModel overridden(SensorModel sensor, const ImageOptions& options)
{
    if (options.rows == Rows::Uniform || setsEvenRows(options))
        sensor.beams.clear();
    if (setsColumns(options))
        overrideColumns(sensor, options);
    sensor.layers = options.layers.value_or(sensor.layers);
    sensor.height = options.height.value_or(sensor.height);
    sensor.fovUpDeg = options.fovUpDeg.value_or(sensor.fovUpDeg);
    sensor.fovDownDeg = options.fovDownDeg.value_or(sensor.fovDownDeg);
    sensor.minRangeM = options.minRangeM.value_or(sensor.minRangeM);
    sensor.maxRangeM = options.maxRangeM.value_or(sensor.maxRangeM);
    sensor.outside = options.outside.value_or(sensor.outside);
    return sensor;
}

std::optional<SensorModel> givenModel(const ImageOptions& options)
{
    const bool givesView = options.height && options.fovUpDeg && options.fovDownDeg && !fitsEdges(options);
    if (options.lossless || !(options.sensor || givesView))
        return std::nullopt;
    return overridden(options.sensor.value_or(SensorModel()), options);
}

std::string nameOf(const SensorModel& sensor)
{
    return sensor.source.empty() ? "the given sensor" : Path(sensor.source).filename().string();
}

std::string rowsOfGiven(const SensorModel& sensor)
{
    return fmt::format("{} of {}", sensor.beams.empty() ? "even rows" : "the beams", nameOf(sensor));
}

bool setsEvenRows(const ImageOptions& options)
{
    return options.height || options.fovUpDeg || options.fovDownDeg;
}

bool setsColumns(const ImageOptions& options)
{
    return options.width || options.fovLeftDeg || options.fovRightDeg;
}

bool fitsEdges(const ImageOptions& options)
{
    return !options.width || options.fovLeftDeg.has_value() != options.fovRightDeg.has_value();
}

void checkComparable(const SensorModel& model)
{
    if (model.layers > 1 || model.slideColumns > 0)
        fail<UsageError>(
            "scans are compared with each other and with a map by the nearest point in each direction, so "
            "that goes with neither ImageOptions::lossless nor ImageOptions::layers; take one scan by "
            "itself");
}

void dropPhases(SensorModel& model)
{
    for (Beam& beam : model.beams)
        beam.phaseDeg = beam.sidewaysM = 0;
}

} // namespace rangeloom
