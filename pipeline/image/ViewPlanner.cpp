#include "pipeline/image/ViewPlanner.h"

#include "core/Median.h"
#include "pipeline/image/Lossless.h"
#include "pipeline/image/SolidResolution.h"
#include "sensor/MatchRows.h"
#include "sensor/SensorCheck.h"

namespace rangeloom {
namespace {

double minRangeOf(const ImageOptions& options)
{
    return options.minRangeM.value_or(options.sensor ? options.sensor->minRangeM : 0);
}

// A given view is one of the cloud's own frame, unless it has left and right edges, as a camera's does.
bool mayTurnToCamera(const ImageOptions& options)
{
    return options.fovLeftDeg || options.fovRightDeg ||
           (options.sensor ? !options.sensor->isFullTurn() : !options.fovUpDeg && !options.fovDownDeg);
}

std::string whyMoved(const ViewPlan& plan)
{
    if (plan.model.beams.empty())
        return "it lies along the z axis, as a depth camera's cloud does, so the sensor is turned to look "
               "that way";
    return fmt::format(
        "its rings show the sensor at {} (x, y, z, roll, pitch, yaw), so the image is seen from there",
        poseText(plan.pose));
}

} // namespace

ViewPlan ViewPlanner::plan(const ImageOptions& given)
{
    checkOptions(given);
    ImageOptions options = given;
    if (options.sensor)
        options.sensor = settled(*options.sensor, options);
    FittedSensor sensor;
    if (m_cloud.scene() && m_cloud.scene()->scene == Scene::Cube && !options.sensor) {
        // It surrounds the sensor, so there is nothing to fit.
        sensor = fitSensor({{.rowsSource = "the cloud is generated"}}, Coverage::AllScans, options);
        sensor.model = overridden({.width = 640, .height = 480}, options);
    } else {
        sensor = fitSensor({measure(options)}, Coverage::AllScans, options);
    }
    if (options.lossless)
        sensor.model = losslessModel(sensor.model, options);

    ViewPlan result = plan(sensor, options);
    if (options.sensor && !result.given.rows.empty())
        result.rowsReason += ", matched to the sweep's own rings";
    if (result.movesSensor)
        result.notes.push_back(whyMoved(result) + "; ImageOptions::pose overrides this");
    if (const std::optional<std::string> misfit = misfitNote(result, options))
        result.notes.push_back(*misfit);
    return result;
}

ViewPlan ViewPlanner::plan(const FittedSensor& sensor, const ImageOptions& options)
{
    ViewPlan result = planRows(sensor.model, options);
    result.rowsReason = sensor.rowsReason;
    if (const Vector3& at = result.pose.position;
        !options.pose && !result.movesSensor && !m_cloud.host().viewpoint && at != Vector3()) {
        result.notes.push_back(
            fmt::format("every point is over 1 km from the origin, so the sensor stands at the cloud's "
                        "centre, ({:.2f}, {:.2f}, {:.2f}); ImageOptions::pose moves it",
                        at.x, at.y, at.z));
    }
    if (result.model.slideColumns > 0)
        slideToFreePixels(m_cloud.host(), result);
    return result;
}

ViewPlan ViewPlanner::planRows(const SensorModel& model, const ImageOptions& options)
{
    model.validate();
    const SweepPtr sweep = sweepForRows(model, options);
    ViewPlan result{model, sweep ? sweep->pose : poseWithoutSweep(options)};
    result.movesSensor = !options.pose && result.pose != m_survey.storedPose();
    if (!sweep)
        return result;
    const RowMatch match = matchRows(*sweep, model);
    if (options.sensor ? match.isBinding : match.fits)
        result.given.rows = rowsOfPoints(*sweep, match, noReturnRow);
    if (!options.sensor && sweep->beams.size() > model.beams.size())
        result.notes.push_back(
            fmt::format("it has {} beams, and the other scans {}, so some of them share a row",
                        sweep->beams.size(), model.beams.size()));
    return result;
}

SweepPtr ViewPlanner::sweepForRows(const SensorModel& model, const ImageOptions& options)
{
    if (model.beams.empty())
        return nullptr;
    if (SweepPtr sweep = m_survey.sweepFor(options, model.minRangeM, RingField::IfItFits))
        return sweep;
    // A ring field is trusted even where its rings are no cones. A map keeps its scans' field too, but its
    // points are not evenly spaced.
    const SweepPtr byField = m_survey.sweepFor(options, model.minRangeM, RingField::Required);
    return byField && (options.rows == Rows::Beams || byField->firesEvenly()) ? byField : nullptr;
}

Pose ViewPlanner::poseWithoutSweep(const ImageOptions& options)
{
    if (options.pose)
        return *options.pose;
    return (mayTurnToCamera(options) ? m_survey.cameraPose() : std::nullopt).value_or(m_survey.storedPose());
}

CloudMeasurement ViewPlanner::measure(const ImageOptions& options)
{
    return m_measurement(optionsToMeasure(options), [&] {
        CloudMeasurement result{m_cloud.size()};
        const PointCloud& host = m_cloud.host();
        result.hasValidPoints = m_cloud.scene() || std::any_of(host.axes[0].begin(), host.axes[0].end(),
                                                               [](float x) { return x == x; });
        const double minRangeM = minRangeOf(options);
        const RingField trust = options.rows == Rows::Beams ? RingField::Required : RingField::IfItFits;
        const SweepPtr inPlace =
            looksForBeams(options) ? m_survey.sweepFor(options, minRangeM, trust) : nullptr;
        // Beams that are asked for go along with a sensor that is moved.
        const SweepPtr sweep = inPlace || !looksForBeams(options) || options.rows != Rows::Beams
                                   ? inPlace
                                   : m_survey.ownSweep(minRangeM, trust);
        if (sweep) {
            const FiringGrid columns =
                options.width ? FiringGrid{*options.width, sweep->beams} : m_survey.columnsOf(sweep);
            result.beams = inPlace ? columns.beams : sweep->beams;
            result.resolution.columnsPerTurn = columns.perTurn;
            result.sweepArc =
                inPlace ? arcOf(*sweep, result.beams, options.lossless ? Strays::Covered : Strays::LeftOut)
                        : Arc();
            result.rowsSource = sweep->description;
            result.movesSensor = !options.pose && sweep->pose != m_survey.storedPose();
        } else if (looksForBeams(options)) {
            result.rowsSource = m_cloud.scene() ? "the cloud is generated"
                                : options.pose && m_survey.ownSweep(minRangeM, trust)
                                    ? "the sensor was moved"
                                    : "this is not a single sweep of a spinning LiDAR";
        }
        if (!needsExtent(options))
            return result;
        const Pose pose = poseWithoutSweep(options);
        result.movesSensor |= !sweep && !options.pose && pose != m_survey.storedPose();
        result.extent = m_survey.extent(pose, minRangeM, options.maxRangeM.value_or(INFINITY));
        if (!sweep && !options.width &&
            !m_cloud.scene()) // a generated one stands for a map, whatever its size
            result.resolution = solidResolution(m_cloud, pose, result.extent, options);
        return result;
    });
}

SensorModel ViewPlanner::losslessModel(const SensorModel& base, const ImageOptions& options)
{
    return fitLossless(m_cloud, planRows(base, options), sweepForRows(base, options).get(), options);
}

// Fills in what a maker's file leaves open.
SensorModel ViewPlanner::settled(SensorModel calibration, const ImageOptions& options)
{
    const auto [widthIsOpen, liftM] = calibration.unsettled;
    const SweepPtr sweep =
        widthIsOpen || liftM != 0 ? sweepForRows(overridden(calibration, options), options) : nullptr;
    if (!sweep)
        return calibration;
    if (widthIsOpen)
        calibration.width = m_survey.columnsOf(sweep).perTurn;
    const RowMatch match = matchRows(*sweep, calibration);
    std::vector<double> lowerM;
    for (size_t beam = 0; match.fits && beam < sweep->beams.size(); ++beam)
        lowerM.push_back(calibration.beams[match.rowOfBeam[beam]].offsetM - sweep->beams[beam].offsetM);
    if (std::abs(median(lowerM) - liftM) < std::abs(median(lowerM))) {
        for (Beam& beam : calibration.beams)
            beam.offsetM -= liftM;
    }
    return calibration;
}

std::optional<std::string> ViewPlanner::misfitNote(const ViewPlan& plan, const ImageOptions& options)
{
    const bool isGiven = options.sensor || setsEvenRows(options);
    if (!isGiven || (options.pose && *options.pose != m_survey.storedPose() && plan.given.rows.empty()))
        return std::nullopt;
    return checkSensor({m_cloud.host(), plan.pose, plan.model, options, [&] {
                            return (plan.given.rows.empty()
                                        ? m_survey.ownSweep(plan.model.minRangeM, RingField::IfItFits)
                                        : sweepForRows(plan.model, options))
                                .get();
                        }});
}

} // namespace rangeloom
