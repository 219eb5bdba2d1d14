#include "sensor/FitSensor.h"

#include "core/Median.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace rangeloom {
namespace {

// The scans outside a sample may reach a little further to the sides.
Arc withMargin(const Arc& arc, Coverage coverage)
{
    const double marginDeg = coverage == Coverage::SomeScans && arc.isNarrow() ? 1 : 0;
    return {arc.leftDeg + marginDeg, arc.spanDeg + 2 * marginDeg};
}

FittedSensor fitEvenRows(const std::vector<CloudMeasurement>& sample, Coverage coverage,
                         const ImageOptions& options)
{
    CloudExtent all;
    std::vector<Resolution> resolutions;
    for (const CloudMeasurement& scan : sample) {
        all.include(scan.extent);
        if (scan.beams.empty())
            resolutions.push_back(scan.resolution);
    }
    std::stable_sort(resolutions.begin(), resolutions.end(),
                     [](auto& a, auto& b) { return a.columnsPerTurn < b.columnsPerTurn; });
    all.arc = withMargin(all.arc, coverage);
    const auto notASweep =
        std::find_if(sample.begin(), sample.end(), [](const CloudMeasurement& m) { return m.beams.empty(); });
    return {evenRowsAround(all, resolutions[resolutions.size() / 2], coverage, options),
            options.rows == Rows::Uniform ? "even rows, as asked"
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

// Adds the beams of one more scan. One that has few beams in common with the rest is another sensor's.
void addBeamsOf(SensorModel& model, const CloudMeasurement& scan)
{
    std::vector<Beam> beams = withBeamsOf(model.beams, scan);
    if (2 * (scan.beams.size() + model.beams.size() - beams.size()) >=
        std::min(scan.beams.size(), model.beams.size()))
        model.setBeams(std::move(beams));
}

FittedSensor fitBeamRows(const std::vector<CloudMeasurement>& sweeps, Coverage coverage,
                         const ImageOptions& options)
{
    if (sweeps.empty())
        fail("no beams were found: it is not a single sweep of a spinning LiDAR; give ImageOptions::sensor, "
             "or use even rows. If it is one in another frame, give its ImageOptions::pose");
    const auto fewer = [](const CloudMeasurement& a, const CloudMeasurement& b) {
        return a.beams.size() < b.beams.size();
    };
    const CloudMeasurement& fullest = *std::max_element(sweeps.begin(), sweeps.end(), fewer);
    SensorModel model;
    model.setBeams(fullest.beams);
    std::vector<double> firings;
    std::vector<Arc> arcs;
    for (const CloudMeasurement& sweep : sweeps) {
        addBeamsOf(model, sweep);
        firings.push_back(sweep.resolution.columnsPerTurn);
        arcs.push_back(sweep.sweepArc);
    }
    const int perTurn = int(median(firings));
    if (perTurn != fullest.resolution.columnsPerTurn)
        dropPhases(model);
    setColumns(model, perTurn, fitsEdges(options) ? withMargin(arcAround(arcs), coverage) : Arc());
    return {overridden(model, options), "one row a beam, found from " + sweeps[0].rowsSource};
}

Arc arcOfModel(const SensorModel& model)
{
    return {model.fovLeftDeg, model.spanDeg()};
}

} // namespace

void setColumns(SensorModel& model, int perTurn, const Arc& arc)
{
    constexpr double roundingDeg = 1e-4;
    model.width = perTurn;
    model.fovLeftDeg = SensorModel().fovLeftDeg;
    model.fovRightDeg = SensorModel().fovRightDeg;
    const double columnDeg = 360.0 / model.width;
    const double first = std::floor((180 - arc.leftDeg - roundingDeg) / columnDeg),
                 end = std::floor((180 - arc.rightDeg() + roundingDeg) / columnDeg) + 1;
    if (!arc.isNarrow() || end - first >= model.width)
        return;
    const auto edgeDeg = [&](double column) {
        return std::round(wrappedDeg(180 - column * columnDeg) * 1e6) / 1e6;
    };
    model.width = int(end - first);
    model.fovLeftDeg = edgeDeg(first);
    model.fovRightDeg = edgeDeg(end);
}

bool looksForBeams(const ImageOptions& options)
{
    return !options.sensor && options.rows != Rows::Uniform && !setsEvenRows(options);
}

bool needsExtent(const ImageOptions& options)
{
    return !options.sensor && options.rows != Rows::Beams &&
           !(options.fovUpDeg && options.fovDownDeg && !fitsEdges(options));
}

ImageOptions optionsToMeasure(const ImageOptions& options)
{
    if (!looksForBeams(options) && !needsExtent(options))
        return {.sensor = SensorModel()};
    ImageOptions bearing = options;
    bearing.outside.reset();
    bearing.layers.reset();
    if (options.width) { // no columns are tried, so it only matters which of these are given
        bearing.width = 1;
        bearing.height = options.height ? std::optional(1) : std::nullopt;
    }
    return bearing;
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
        fitted = fitBeamRows(sweeps, coverage, options);
    } else {
        fitted = fitEvenRows(sample, coverage, options);
    }
    fitted.model.validate();
    if (std::ranges::all_of(sample, [](const CloudMeasurement& scan) { return scan.panorama.has_value(); }))
        fitted.panorama = sample[0].panorama;
    fitted.typicalPoints = std::int64_t(median(sizes));
    fitted.movesSensor =
        std::any_of(sample.begin(), sample.end(), std::mem_fn(&CloudMeasurement::movesSensor));
    return fitted;
}

FittedSensor FittedSensor::asPanoramas() const
{
    if (!panorama)
        return *this;
    return {*panorama, "each scan's own rows and columns; these are the first one's",
            {},        typicalPoints,
            false,     panorama};
}

bool extendToCover(SensorModel& model, const CloudMeasurement& scan, const ImageOptions& options)
{
    const SensorModel before = model;
    const double columnsPerTurn = model.columnsPerTurn();
    if (model.beams.empty()) {
        constexpr double insideDeg = 0.005; // so that the model's own edges round to themselves
        CloudExtent all{
            INT32_MAX, model.fovUpDeg - insideDeg, model.fovDownDeg + insideDeg, 0,
            model.isFullTurn() ? Arc() : Arc{model.fovLeftDeg - insideDeg, model.spanDeg() - 2 * insideDeg}};
        const double rowDeg = (model.fovUpDeg - model.fovDownDeg) / model.height;
        const CloudExtent covered = all;
        all.include(scan.extent);
        if (all.topDeg > covered.topDeg || all.bottomDeg < covered.bottomDeg ||
            all.arc.spanDeg > covered.arc.spanDeg + insideDeg)
            model = evenRowsAround(all, {columnsPerTurn, rowDeg * columnsPerTurn / 360}, Coverage::AllScans,
                                   options);
    } else if (!scan.beams.empty()) {
        addBeamsOf(model, scan);
        if (const Arc both = arcAround({arcOfModel(model), scan.sweepArc});
            !setsColumns(options) && both.spanDeg > model.spanDeg() + 1e-6)
            setColumns(model, int(std::lround(columnsPerTurn)), both);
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
