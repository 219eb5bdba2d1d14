#include "sensor/FitSensor.h"

#include "core/Median.h"

#include <algorithm>
#include <cmath>

namespace rangeloom {
namespace {

// Edges are rounded outward to a hundredth of a degree, and always lie a little beyond the points.
double roundedUp(double degrees)
{
    return std::min(90.0, std::ceil(degrees * 100 + 0.01) / 100);
}

double roundedDown(double degrees)
{
    return -roundedUp(-degrees);
}

// The number of even rows that makes pixels about square.
int squareHeight(const SensorModel& model)
{
    const double square = std::round(model.width * (model.fovUpDeg - model.fovDownDeg) / 360);
    return int(std::clamp(square, 1.0,
                          std::min<double>(limits::imageHeight, double(limits::imagePixels) / model.width)));
}

// A flat cloud still gets a view of some height, by moving the edges that were not given.
void widenToLeastSpan(SensorModel& model, const ImageOptions& options)
{
    constexpr double leastSpanDeg = 1;
    double &up = model.fovUpDeg, &down = model.fovDownDeg;
    if (up - down >= leastSpanDeg || (options.fovUpDeg && options.fovDownDeg))
        return;
    if (!options.fovUpDeg && !options.fovDownDeg)
        down = std::clamp(std::floor((up + down - leastSpanDeg) * 50) / 100, -90.0, 90 - leastSpanDeg);
    if (options.fovUpDeg)
        down = std::max(-90.0, up - leastSpanDeg);
    else
        up = std::min(90.0, down + leastSpanDeg);
}

FittedSensor fitEvenRows(const std::vector<CloudMeasurement>& sample, Coverage coverage,
                         const ImageOptions& options)
{
    CloudExtent all;
    for (const CloudMeasurement& scan : sample) {
        if (all.empty)
            all = scan.extent;
        else if (!scan.extent.empty)
            all = {false, std::max(all.topDeg, scan.extent.topDeg),
                   std::min(all.bottomDeg, scan.extent.bottomDeg)};
    }
    constexpr double unseenScansDeg = 0.5; // the scans outside the sample may reach a little further
    const double marginDeg = coverage == Coverage::SomeScans ? unseenScansDeg : 0;
    SensorModel model = overridden(
        {.fovUpDeg = roundedUp(all.topDeg + marginDeg), .fovDownDeg = roundedDown(all.bottomDeg - marginDeg)},
        options);
    widenToLeastSpan(model, options);
    model.height = options.height.value_or(squareHeight(model));

    const auto notASweep =
        std::find_if(sample.begin(), sample.end(), [](const CloudMeasurement& m) { return m.beams.empty(); });
    return {model, options.rows == Rows::Uniform ? "even rows, as asked"
                   : setsEvenRows(options)       ? "even rows, since the height or the view is given"
                                                 : "even rows, since " + notASweep->rowsSource};
}

// The known beams, and those of the scan that are not among them.
std::vector<Beam> withBeamsOf(std::vector<Beam> known, const CloudMeasurement& scan)
{
    constexpr double distinctDeg = 0.05;     // the beams of any one sensor lie farther apart
    constexpr double spacingShare = 0.75;    // a fitted angle wanders by less than this share of a spacing
    constexpr double degreesPerOffsetM = 12; // at 5 m, an offset looks like this much elevation
    std::vector<double> spacings;
    for (size_t i = 1; i < known.size(); ++i)
        spacings.push_back(known[i - 1].elevationDeg - known[i].elevationDeg);
    const double apartDeg = std::max(distinctDeg, spacingShare * median(spacings));
    for (const Beam& beam : scan.beams) {
        const auto same = [&](const Beam& other) {
            if (beam.ring && other.ring)
                return beam.ring == other.ring;
            // A fit trades offset against angle, so only beams with no offset are told apart by angle alone.
            const double toleranceDeg =
                beam.offsetM == 0 && other.offsetM == 0
                    ? distinctDeg
                    : apartDeg + degreesPerOffsetM * std::abs(beam.offsetM - other.offsetM);
            return std::abs(beam.elevationDeg - other.elevationDeg) < toleranceDeg;
        };
        if (known.size() < limits::beams && std::none_of(known.begin(), known.end(), same))
            known.push_back(beam);
    }
    return known;
}

FittedSensor fitBeamRows(const std::vector<CloudMeasurement>& sweeps, const ImageOptions& options)
{
    if (sweeps.empty())
        fail("no beams were found: it is not a single sweep of a spinning LiDAR; give ImageOptions::sensor, "
             "or use even rows");
    const auto fewer = [](const CloudMeasurement& a, const CloudMeasurement& b) {
        return a.beams.size() < b.beams.size();
    };
    SensorModel model;
    model.setBeams(std::max_element(sweeps.begin(), sweeps.end(), fewer)->beams);
    std::vector<double> firings;
    for (const CloudMeasurement& sweep : sweeps) {
        extendToCover(model, sweep, options);
        firings.push_back(sweep.firings);
    }
    model.width = int(median(firings));
    return {overridden(model, options), "one row a beam, found from " + sweeps[0].rowsSource};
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
    sensor.width = options.width.value_or(sensor.width);
    sensor.height = options.height.value_or(sensor.height);
    sensor.fovUpDeg = options.fovUpDeg.value_or(sensor.fovUpDeg);
    sensor.fovDownDeg = options.fovDownDeg.value_or(sensor.fovDownDeg);
    sensor.minRangeM = options.minRangeM.value_or(sensor.minRangeM);
    sensor.maxRangeM = options.maxRangeM.value_or(sensor.maxRangeM);
    sensor.outside = options.outside.value_or(sensor.outside);
    return sensor;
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

MeasurementRequest MeasurementRequest::of(const ImageOptions& options)
{
    if (options.rows == Rows::Beams && !options.sensor)
        return {Required};
    if (options.sensor || (options.fovUpDeg && options.fovDownDeg))
        return {};
    const SensorModel limits = overridden({}, options);
    return {options.rows == Rows::Auto && !setsEvenRows(options) ? IfUnmoved : None, true, options.pose,
            limits.minRangeM, limits.maxRangeM};
}

FittedSensor fitSensor(std::vector<CloudMeasurement> sample, Coverage coverage, const ImageOptions& options)
{
    checkOptions(options);
    if (std::any_of(sample.begin(), sample.end(), [](const CloudMeasurement& m) { return m.hasValidPoints; }))
        std::erase_if(sample, [](const CloudMeasurement& m) { return !m.hasValidPoints; });
    std::vector<CloudMeasurement> sweeps;
    std::vector<double> sizes;
    for (const CloudMeasurement& scan : sample) {
        sizes.push_back(double(scan.points));
        if (!scan.beams.empty())
            sweeps.push_back(scan);
    }

    FittedSensor fitted;
    if (options.sensor) {
        fitted.model = overridden(*options.sensor, options);
        fitted.rowsReason = rowsOfGiven(fitted.model);
    } else if (options.rows == Rows::Beams || 2 * sweeps.size() > sample.size()) {
        fitted = fitBeamRows(sweeps, options);
    } else {
        fitted = fitEvenRows(sample, coverage, options);
    }
    fitted.model.validate();
    fitted.typicalPoints = std::int64_t(median(sizes));
    return fitted;
}

bool extendToCover(SensorModel& model, const CloudMeasurement& scan, const ImageOptions& options)
{
    const SensorModel before = model;
    if (model.beams.empty()) {
        if (!scan.extent.empty) {
            model.fovUpDeg =
                options.fovUpDeg.value_or(std::max(model.fovUpDeg, roundedUp(scan.extent.topDeg)));
            model.fovDownDeg =
                options.fovDownDeg.value_or(std::min(model.fovDownDeg, roundedDown(scan.extent.bottomDeg)));
            model.height = options.height.value_or(squareHeight(model));
        }
    } else if (std::vector<Beam> beams = withBeamsOf(model.beams, scan);
               // A scan that has few beams in common with the rest is another sensor's.
               2 * (scan.beams.size() + model.beams.size() - beams.size()) >=
               std::min(scan.beams.size(), model.beams.size())) {
        model.setBeams(std::move(beams));
    }
    return model != before;
}

bool mayLackBeams(const SensorModel& model)
{
    // Beams that point at the sky return nothing in open country, and nearly every sensor has some.
    constexpr std::array usualCounts{16, 32, 40, 64, 128};
    return !model.beams.empty() && (std::count(usualCounts.begin(), usualCounts.end(), model.height) == 0 ||
                                    model.beams.front().elevationDeg < 0);
}

} // namespace rangeloom
