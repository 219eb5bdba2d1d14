#include "sensor/SensorCheck.h"

#include "core/Limits.h"
#include "core/Median.h"
#include "sensor/MatchRows.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include <set>

namespace rangeloom {
namespace {

struct SampledPoint {
    double rhoM, elevationDeg;
};

// Those within the model's ranges. Points on the carrier are left out, if most are beyond it: motion
// correction throws them far off their beams.
std::vector<SampledPoint> samplePoints(const PointCloud& cloud, const Pose& sensor, const SensorModel& model)
{
    constexpr double carrierM = 2;
    const Pose toSensor = sensor.inverse();
    std::vector<SampledPoint> sample;
    for (std::int64_t k = 0; k < cloud.size; ++k) {
        const glm::dvec3 p = toSensor * cloud.point(k);
        if (glm::length(p) > model.minRangeM && glm::length(p) < model.maxRangeM)
            sample.push_back({std::hypot(p.x, p.y), glm::degrees(std::atan2(p.z, std::hypot(p.x, p.y)))});
    }
    const auto isOnCarrier = [](const SampledPoint& point) { return point.rhoM < carrierM; };
    if (3 * std::count_if(sample.begin(), sample.end(), isOnCarrier) < std::ssize(sample))
        std::erase_if(sample, isOnCarrier);
    return sample;
}

// What the sample shows to be wrong with a model's rows.
struct RowFaults {
    double topDeg = -90, bottomDeg = 90;
    double outsideShare = 0;
    bool spansLittle = false;
    int emptyRows = 0;     // of even rows, if they are few enough for the sample to tell
    double offBeamDeg = 0; // at the median

    RowFaults(const std::vector<SampledPoint>& sample, const SensorModel& model)
    {
        constexpr double leastSpanShare = 0.6; // of the view; an open field fills over half of it
        constexpr size_t fewestToJudgeSpan = 100, pointsPerRow = 20, offBeamEvery = 16;
        const double rowDeg = (model.fovUpDeg - model.fovDownDeg) / model.height;
        // Published settings clamp the outermost beams of their own data.
        const double slackDeg = model.outside == Outside::Clamp ? 1.5 * rowDeg : 0;
        std::set<int> rows;
        std::vector<double> offsDeg;
        for (size_t k = 0; k < sample.size(); ++k) {
            const auto [rhoM, elevationDeg] = sample[k];
            topDeg = std::max(topDeg, elevationDeg);
            bottomDeg = std::min(bottomDeg, elevationDeg);
            const bool isOutside =
                elevationDeg > model.fovUpDeg + slackDeg || elevationDeg < model.fovDownDeg - slackDeg;
            outsideShare += isOutside / double(sample.size());
            if (!isOutside)
                rows.insert(std::clamp(int((model.fovUpDeg - elevationDeg) / rowDeg), 0, model.height - 1));
            if (k % offBeamEvery == 0 && !model.beams.empty()) {
                double& off = offsDeg.emplace_back(180);
                for (const Beam& beam : model.beams)
                    off = std::min(off, std::abs(beam.elevationDegAt(rhoM) - elevationDeg));
            }
        }
        spansLittle =
            sample.size() > fewestToJudgeSpan && topDeg - bottomDeg < leastSpanShare * rowDeg * model.height;
        emptyRows = model.beams.empty() && sample.size() >= pointsPerRow * model.height
                        ? model.height - int(rows.size())
                        : 0;
        offBeamDeg = median(offsDeg);
    }
};

constexpr double mostOutsideShare = 0.02; // published presets clip about this much of their own data

// The preset whose beams lie nearest the sweep's; or else one of even rows, as many as it has beams.
std::optional<std::string> presetFor(const PointCloud& cloud, const Sweep& sweep)
{
    std::optional<std::string> nearest, even;
    std::pair<size_t, double> least{limits::beams, INFINITY};
    for (const std::string& name : SensorModel::presetNames()) {
        const SensorModel preset = SensorModel::preset(name);
        if (2 * std::ssize(sweep.beams) <= preset.height || std::ssize(sweep.beams) > preset.height)
            continue;
        if (const RowMatch match = matchRows(sweep, preset);
            match.isSameMake && std::pair(preset.beams.size(), match.meanApartDeg) < least) {
            least = {preset.beams.size(), match.meanApartDeg};
            nearest = name;
        } else if (preset.beams.empty() && std::isinf(preset.maxRangeM)) {
            const RowFaults faults(samplePoints(cloud, sweep.pose, preset), preset);
            even = faults.outsideShare <= mostOutsideShare && !faults.spansLittle ? name : even;
        }
    }
    return nearest ? nearest : even;
}

std::string adviceFor(const CheckedView& view, const SweepPtr& sweep)
{
    const char* given = view.options.sensor ? "ImageOptions::sensor" : "a given height or view";
    if (!sweep)
        return fmt::format("; without {}, the image is fitted to the points", given);
    std::string advice;
    if (sweep->pose != view.pose)
        advice = fmt::format("; its rings show the sensor at ImageOptions::pose {}", poseText(sweep->pose));
    if (const auto preset = presetFor(view.cloud, *sweep);
        preset && !(view.options.sensor && lowered(nameOf(view.model)) == *preset))
        advice += fmt::format("; the preset {} fits", *preset);
    return advice +
           fmt::format("; without {}, beam rows would keep all its {} beams, each at its measured angle",
                       given, sweep->beams.size());
}

// For beam rows that a sweep's own rings were matched to.
std::optional<std::string> faultOfMatch(const CheckedView& view, const Sweep& sweep, const RowMatch& match)
{
    constexpr double mostFiringsPerColumn = 1.3;
    const SensorModel& model = view.model;
    if (!match.fits && match.isSameMake)
        return fmt::format("each beam has its row, but this unit's beams lie {:.2f}° from those of {}, so "
                           "the points that come back from the ranges alone are off by as much",
                           match.meanApartDeg, nameOf(model));
    if (!match.fits)
        return fmt::format("the sensor does not fit: each ring has a row, but the sweep's beams span "
                           "{:+.1f}° to {:+.1f}°, and lie {:.2f}° from those of {} on average",
                           sweep.beams.front().elevationDeg, sweep.beams.back().elevationDeg,
                           match.meanApartDeg, nameOf(model));
    if (2 * sweep.beams.size() <= model.beams.size() && presetFor(view.cloud, sweep))
        return fmt::format("the sensor may not fit: {} has {} beams, and the sweep {}", nameOf(model),
                           model.height, sweep.beams.size());
    const double columnsPerTurn = model.columnsPerTurn();
    if (!view.options.width && sweep.firesEvenly() &&
        2 / sweep.steps.usual() > mostFiringsPerColumn * columnsPerTurn)
        return fmt::format("the sensor does not fit: {} has {:.0f} columns a turn, and the sweep about "
                           "{:.0f} firings, so many points are hidden; ImageOptions::width sets the columns",
                           nameOf(model), columnsPerTurn, 2 / sweep.steps.usual());
    return std::nullopt;
}

std::optional<std::string> faultOfRows(const CheckedView& view)
{
    constexpr double mostOffBeamRows = 0.1; // a sensor's own points lie closer to its beams
    // A view is often given in order to cut a part out. From a sweep, less is usual.
    constexpr double mostCutFromSweep = 0.1, mostCutFromCloud = 0.75, mostEmptyShare = 0.3;
    const SensorModel& model = view.model;
    const RowFaults faults(samplePoints(view.sample, view.pose, model), model);
    const bool isSensor = view.options.sensor.has_value();
    const char* what = isSensor ? "sensor" : "view";
    const std::string spans = fmt::format(
        "{} spans {:+.1f}° to {:+.1f}°, and the points {:+.1f}° to {:+.1f}°", isSensor ? nameOf(model) : "it",
        model.fovUpDeg, model.fovDownDeg, faults.topDeg, faults.bottomDeg);
    if (faults.outsideShare > (isSensor ? mostOutsideShare : mostCutFromSweep) &&
        (isSensor || faults.outsideShare > mostCutFromCloud || view.sweep()))
        return fmt::format("the {} does not fit: {}; {:.0f}% of them are outside the view{}", what, spans,
                           100 * faults.outsideShare,
                           model.outside == Outside::Clamp ? ", and clamped into its edge rows" : "");
    if (isSensor && faults.spansLittle)
        return fmt::format("the sensor may not fit: {}, so many rows stay empty", spans);
    if (faults.emptyRows > mostEmptyShare * model.height && view.sweep())
        return fmt::format("the {} does not fit: {} of its {} rows are empty", what, faults.emptyRows,
                           model.height);
    if (view.points <= limits::sweepPoints &&
        faults.offBeamDeg > mostOffBeamRows * (model.fovUpDeg - model.fovDownDeg) / model.height)
        return fmt::format("the sensor may not fit: the points lie {:.2f}° from its beams, at the median; {}",
                           faults.offBeamDeg, spans);
    return std::nullopt;
}

} // namespace

SharedArray<std::int32_t> indicesToCheck(std::int64_t points)
{
    constexpr std::int64_t samples = 4001;
    SharedArray<std::int32_t> indices(std::min(samples, points));
    // Steps of the golden ratio sample every beam, whatever the firing order.
    for (std::int64_t k = 0; k < indices.size(); ++k)
        indices[k] = std::int32_t(
            points <= samples ? double(k) : std::fmod(double(k) * 0.6180339887, 1) * double(points));
    return indices;
}

std::optional<std::string> checkSensor(const CheckedView& view)
{
    const SweepPtr sweep = view.model.beams.empty() ? nullptr : view.sweep();
    const RowMatch match = sweep ? matchRows(*sweep, view.model) : RowMatch();
    const std::optional<std::string> fault =
        match.isBinding ? faultOfMatch(view, *sweep, match) : faultOfRows(view);
    return fault ? std::optional(*fault + adviceFor(view, view.sweep())) : std::nullopt;
}

std::string poseText(const Pose& pose)
{
    const auto rounded = [](double value) { return std::round(value * 1000) / 1000 + 0.0; };
    const Vector3 &at = pose.position, turn = pose.rollPitchYawDeg();
    return fmt::format("{},{},{},{},{},{}", rounded(at.x), rounded(at.y), rounded(at.z), rounded(turn.x),
                       rounded(turn.y), rounded(turn.z));
}

} // namespace rangeloom
