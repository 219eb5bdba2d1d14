#include "pipeline/image/ViewPlanner.h"

#include "pipeline/image/Lossless.h"
#include "pipeline/image/SolidPicture.h"
#include "sensor/MatchRows.h"
#include "sensor/SensorCheck.h"

namespace rangeloom {
namespace {

double minRangeOf(const ImageOptions& options)
{
    return options.minRangeM.value_or(options.sensor ? options.sensor->minRangeM : 0);
}

// A given view is meant in the cloud's own frame if it sees the cloud there, unless it has side edges, as the
// view of a camera does. `seen` is the cloud's extent in that frame.
bool mayTurnToCamera(const ImageOptions& options, const CloudExtent& seen)
{
    const SensorModel view = overridden(options.sensor.value_or(SensorModel()), options);
    const bool isGiven = options.sensor || options.fovUpDeg || options.fovDownDeg;
    return !isGiven || !view.isFullTurn() ||
           (view.outside == Outside::Drop &&
            (view.fovUpDeg < seen.bottomDeg || view.fovDownDeg > seen.topDeg));
}

std::string whyMoved(const ViewPlan& plan)
{
    if (plan.poseSource == PoseSource::Camera)
        return "it lies along the z axis, as a depth camera's cloud does, so the sensor is turned to look "
               "that way";
    return fmt::format(
        "its rings show the sensor at {} (x, y, z, roll, pitch, yaw), so the image is seen from there{}",
        poseText(plan.pose),
        plan.poseSource == PoseSource::RingsOnGround
            ? ", but its height is a guess, as they all lie on flat ground"
            : "");
}

} // namespace

ViewPlan ViewPlanner::plan(const ImageOptions& given)
{
    checkOptions(given);
    ImageOptions options = given;
    if (options.sensor)
        options.sensor = settled(*options.sensor, options);
    if (const Panorama* panorama = panoramaFor(options))
        return planPanorama(*panorama, options);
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
    if (result.movesSensor())
        result.notes.push_back(whyMoved(result) + "; ImageOptions::pose overrides this");
    if (!options.sensor && !setsEvenRows(options) && !m_cloud.scene() &&
        measure(options).extent.leavesOutStrays && result.model.beams.empty())
        result.notes.emplace_back(
            "a few points lie so far from the rest that they would leave the picture nearly empty, and are "
            "outside; ImageOptions::width gives a view that holds them");
    if (const std::optional<std::string> misfit = misfitNote(result, options))
        result.notes.push_back(*misfit);
    return result;
}

ViewPlan ViewPlanner::plan(const FittedSensor& sensor, const ImageOptions& options)
{
    ViewPlan result = planRows(sensor.model, options);
    result.rowsReason = sensor.rowsReason;
    if (const Vector3& at = result.pose.position;
        !options.pose && !result.movesSensor() && !m_cloud.host().viewpoint && at != Vector3()) {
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
    const Panorama* panorama = model.beams.empty() ? m_survey.panorama() : nullptr;
    if (panorama &&
        overridden(panorama->model, {.minRangeM = model.minRangeM,
                                     .maxRangeM = model.maxRangeM,
                                     .outside = model.outside,
                                     .layers = model.layers}) == model &&
        options.pose.value_or(m_survey.storedPose()) == m_survey.storedPose())
        return {model, m_survey.storedPose(), {panorama->rows, panorama->columns}};
    const SweepPtr sweep = sweepForRows(model, options);
    ViewPlan result{model, sweep ? sweep->pose : poseWithoutSweep(options)};
    if (!options.pose && result.pose != m_survey.storedPose())
        result.poseSource = !sweep                    ? PoseSource::Camera
                            : sweep->hasGuessedHeight ? PoseSource::RingsOnGround
                                                      : PoseSource::Rings;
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

// Null unless the options leave the rows, the columns and the sensor's place to the scan.
const Panorama* ViewPlanner::panoramaFor(const ImageOptions& options)
{
    if (options.sensor || options.rows == Rows::Beams || setsEvenRows(options) || setsColumns(options))
        return nullptr;
    const Panorama* panorama = m_survey.panorama();
    return panorama && (panorama->losesNothing || !options.lossless) &&
                   options.pose.value_or(m_survey.storedPose()) == m_survey.storedPose()
               ? panorama
               : nullptr;
}

ViewPlan ViewPlanner::planPanorama(const Panorama& panorama, const ImageOptions& options)
{
    ViewPlan result = planRows(overridden(panorama.model, options), options);
    result.rowsReason =
        panorama.rows.empty()
            ? "even rows, in the scanner's steps; its own grid is tilted against the scan's frame"
            : "the scanner's own rows and columns";
    if (panorama.stepsPerPixel > 1)
        result.notes.push_back(fmt::format(
            "the scanner's grid is past the limits of an image, so a pixel is {0} by {0} of its steps",
            panorama.stepsPerPixel));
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
    const std::optional<Pose> camera = m_survey.cameraPose();
    return camera && mayTurnToCamera(options, m_survey.extent(m_survey.storedPose(), 0, INFINITY))
               ? *camera
               : m_survey.storedPose();
}

CloudMeasurement ViewPlanner::measure(const ImageOptions& options)
{
    return m_measurement(optionsToMeasure(options), [&] {
        CloudMeasurement result{m_cloud.size()};
        result.hasValidPoints = m_cloud.hasValidPoints();
        if (const Panorama* panorama = panoramaFor(options))
            result.panorama = overridden(panorama->model, options);
        if (looksForBeams(options))
            measureSweep(options, result);
        if (needsExtent(options))
            measureExtent(options, result);
        return result;
    });
}

void ViewPlanner::measureSweep(const ImageOptions& options, CloudMeasurement& result)
{
    const RingField trust = options.rows == Rows::Beams ? RingField::Required : RingField::IfItFits;
    const SweepPtr inPlace = m_survey.sweepFor(options, minRangeOf(options), trust);
    const SweepPtr sweep = inPlace ? inPlace : m_survey.ownSweep(minRangeOf(options), trust);
    if (!inPlace &&
        !(sweep && options.rows == Rows::Beams)) { // beams that are asked for move with the sensor
        result.rowsSource = m_cloud.scene() ? "the cloud is generated"
                            : sweep         ? "the sensor was moved"
                                            : "this is not a single sweep of a spinning LiDAR";
        return;
    }
    const FiringGrid columns =
        fitsEdges(options) ? m_survey.columnsOf(sweep) : FiringGrid{options.width.value_or(1), sweep->beams};
    result.beams = inPlace ? columns.beams : sweep->beams;
    result.resolution.columnsPerTurn = columns.perTurn;
    if (inPlace)
        result.sweepArc = arcOf(*sweep, result.beams, options.lossless ? Strays::Covered : Strays::LeftOut);
    result.rowsSource = sweep->description;
    result.movesSensor = !options.pose && sweep->pose != m_survey.storedPose();
}

void ViewPlanner::measureExtent(const ImageOptions& options, CloudMeasurement& result)
{
    const Pose pose = poseWithoutSweep(options);
    result.extent = m_survey.extent(pose, minRangeOf(options), options.maxRangeM.value_or(INFINITY));
    if (!result.beams.empty()) // only a data set of mostly other clouds uses a sweep's extent
        return;
    result.movesSensor = !options.pose && pose != m_survey.storedPose();
    if (!options.width && !m_cloud.scene()) { // a generated cloud stands for a map, whatever its size
        const SolidPicture picture = solidPicture(m_cloud, pose, result.extent, options);
        result.extent = picture.extent;
        result.resolution = picture.resolution;
    }
}

SensorModel ViewPlanner::losslessModel(const SensorModel& base, const ImageOptions& options)
{
    return fitLossless(m_cloud, planRows(base, options), sweepForRows(base, options).get(), options);
}

// Fills in what a maker's file leaves open.
SensorModel ViewPlanner::settled(SensorModel calibration, const ImageOptions& options)
{
    const auto [widthIsOpen, otherFrameM] = calibration.unsettled;
    const SweepPtr sweep =
        widthIsOpen || otherFrameM != 0 ? sweepForRows(overridden(calibration, options), options) : nullptr;
    if (!sweep)
        return calibration;
    if (widthIsOpen)
        calibration.width = m_survey.columnsOf(sweep).perTurn;
    SensorModel inOtherFrame = calibration;
    for (Beam& beam : inOtherFrame.beams)
        beam.offsetM += otherFrameM;
    // By the offsets, since the elevations of another unit differ by more than the frames do.
    const auto offByM = [&](const SensorModel& model) {
        return std::abs(typicalOffsetM(model.beams) - typicalOffsetM(sweep->beams));
    };
    return offByM(inOtherFrame) < offByM(calibration) ? inOtherFrame : calibration;
}

std::optional<std::string> ViewPlanner::misfitNote(const ViewPlan& plan, const ImageOptions& options)
{
    const bool isGiven = options.sensor || setsEvenRows(options);
    if (!isGiven || (options.pose && *options.pose != m_survey.storedPose() && plan.given.rows.empty()))
        return std::nullopt;
    const auto sweep = [&] {
        return plan.given.rows.empty() ? m_survey.ownSweep(plan.model.minRangeM, RingField::IfItFits)
                                       : sweepForRows(plan.model, options);
    };
    return checkSensor({m_cloud.host(), m_cloud.sample(indicesToCheck(m_cloud.size())), m_cloud.size(),
                        plan.pose, plan.model, options, sweep});
}

} // namespace rangeloom
