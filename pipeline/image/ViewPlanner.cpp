#include "pipeline/image/ViewPlanner.h"

#include "gpu/projection/ExtentStage.h"
#include "gpu/projection/ProjectionTables.h"
#include "sensor/SensorCheck.h"

namespace rangeloom {

ViewPlan ViewPlanner::plan(const ImageOptions& options)
{
    checkOptions(options);
    const bool isCube = m_cloud.scene() && m_cloud.scene()->scene == Scene::Cube;
    MeasurementRequest request = MeasurementRequest::of(options);
    request.extent &= !isCube;
    FittedSensor sensor = fitSensor({measure(request)}, Coverage::AllScans, options);
    if (isCube && !options.sensor) // it surrounds the sensor, so there is nothing to fit
        sensor.model = overridden({.width = 640, .height = 480}, options);

    ViewPlan result = plan(sensor, options);
    if (options.sensor && !result.rings.empty()) {
        result.rowsReason += ", matched to the sweep's own rings";
    } else if (options.sensor && result.pose == defaultPose()) {
        if (const auto misfit = checkSensor(m_cloud.host(), result.pose, result.model, nameOf(result.model)))
            result.notes.push_back(*misfit);
    }
    return result;
}

ViewPlan ViewPlanner::plan(const FittedSensor& sensor, const ImageOptions& options)
{
    ViewPlan result{sensor.model, options.pose ? *options.pose : defaultPose(), {}, sensor.rowsReason};
    result.model.validate();
    if (const Vector3& at = result.pose.position;
        !options.pose && !m_cloud.host().viewpoint && at != Vector3()) {
        result.notes.push_back(
            fmt::format("every point is over 1 km from the origin, so the sensor stands at the cloud's "
                        "centre, ({:.2f}, {:.2f}, {:.2f}); ImageOptions::pose moves it",
                        at.x, at.y, at.z));
    }
    if (result.model.beams.empty() || result.pose != defaultPose())
        return result;
    if (const Sweep* own = sweepFor(result.model, options.rows)) {
        result.rings = own->rowsIn(result.model);
        if (!options.sensor && own->beams.size() > result.model.beams.size())
            result.notes.push_back(
                fmt::format("it has {} beams, and the other scans {}, so some of them share a row",
                            own->beams.size(), result.model.beams.size()));
    }
    return result;
}

CloudMeasurement ViewPlanner::measure(const MeasurementRequest& request)
{
    CloudMeasurement result{m_cloud.size()};
    const PointCloud& host = m_cloud.host();
    result.hasValidPoints = m_cloud.scene() || std::any_of(host.axes[0].begin(), host.axes[0].end(),
                                                           [](float x) { return x == x; });
    if (request.sweep == MeasurementRequest::None && !request.extent)
        return result;

    const Pose pose = request.pose ? *request.pose : defaultPose();
    const bool moved = request.sweep == MeasurementRequest::IfUnmoved && pose != defaultPose();
    result.rowsSource = m_cloud.scene() ? "the cloud is generated"
                        : moved         ? "the sensor was moved"
                                        : "this is not a single sweep of a spinning LiDAR";
    if (request.extent)
        result.extent = extent(pose, request.minRangeM, request.maxRangeM);
    if (request.sweep == MeasurementRequest::None || moved)
        return result;
    if (const auto& found =
            request.sweep == MeasurementRequest::Required ? sweepOrRingField() : sweep(RingField::IfItFits)) {
        result.beams = found->beams;
        result.firings = m_firings ? *m_firings : m_firings.emplace(found->width());
        result.rowsSource = found->source;
    }
    return result;
}

Pose ViewPlanner::defaultPose()
{
    constexpr double farAwayM = 1000; // beyond any LiDAR's range, so the origin is a map's and not a sensor's
    if (m_defaultPose)
        return *m_defaultPose;
    Pose pose = m_cloud.host().viewpoint.value_or(Pose());
    if (!m_cloud.host().viewpoint && !m_cloud.scene()) {
        const Box& box = m_cloud.device().bounds();
        const glm::dvec3 farthest = glm::max(glm::abs(box.low), glm::abs(box.high));
        if (glm::length(farthest) > farAwayM && extent(Pose(), 0, INFINITY).nearestM > farAwayM)
            pose.position = (box.low + box.high) / 2.0;
    }
    return m_defaultPose.emplace(pose);
}

const std::optional<Sweep>& ViewPlanner::sweep(RingField trust)
{
    if (!m_sweeps.contains(trust))
        m_sweeps[trust] = findSweep(m_cloud.host(), defaultPose(), trust);
    return m_sweeps[trust];
}

const std::optional<Sweep>& ViewPlanner::sweepOrRingField()
{
    return sweep(RingField::IfItFits) ? sweep(RingField::IfItFits) : sweep(RingField::Required);
}

const Sweep* ViewPlanner::sweepFor(const SensorModel& model, Rows rows)
{
    // A model that numbers its rings was fitted to a ring field, so that field is trusted in a tilted sweep
    // too. A map keeps its scans' ring field, but its points are not evenly spaced.
    const bool trustsField = rows == Rows::Beams || model.beams.front().ring;
    const std::optional<Sweep>& found = trustsField ? sweepOrRingField() : sweep(RingField::IfItFits);
    return found && (rows == Rows::Beams || sweep(RingField::IfItFits) || found->firesEvenly()) ? &*found
                                                                                                : nullptr;
}

CloudExtent ViewPlanner::extent(const Pose& pose, double minRangeM, double maxRangeM)
{
    const std::tuple question(pose, minRangeM, maxRangeM);
    if (m_extentOf == question)
        return m_extent;
    const SensorModel limits{.minRangeM = minRangeM, .maxRangeM = maxRangeM};
    SeenRanges seen{};
    m_cloud.backend().run(
        MeasureExtent{m_cloud.device().cloud().points(),
                      ProjectionTables(m_cloud.backend()).make(limits, pose, m_cloud.origin()), &seen});
    m_extent = {};
    if (!seen.elevation.empty())
        m_extent = {false, 180.0 * seen.elevation.high(), 180.0 * seen.elevation.low(),
                    std::sqrt(seen.squaredRange.low())};
    m_extentOf = question;
    return m_extent;
}

} // namespace rangeloom
