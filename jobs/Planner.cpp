#include "jobs/Planner.h"

#include "gpu/Lenses.h"
#include "jobs/sensor/Misfit.h"

namespace rl {
namespace {

constexpr double leastSpanDeg = 1;
constexpr double farAwayM = 1000;

void applyLimits(SensorModel& model, const ImageOptions& options)
{
    model.width = options.width.value_or(model.width);
    model.minRangeM = options.minRangeM.value_or(model.minRangeM);
    model.maxRangeM = options.maxRangeM.value_or(model.maxRangeM);
    model.outside = options.outside.value_or(model.outside);
}

// The measured span, rounded outward, under whichever edges were given.
void fitView(SensorModel& model, const ImageOptions& options, const CloudExtent& extent)
{
    double up = options.fovUpDeg.value_or(std::min(90.0, std::ceil(extent.topDeg * 100 + 0.01) / 100));
    double down =
        options.fovDownDeg.value_or(std::max(-90.0, std::floor(extent.bottomDeg * 100 - 0.01) / 100));
    if (up - down < leastSpanDeg && !(options.fovUpDeg && options.fovDownDeg)) {
        if (!options.fovUpDeg && !options.fovDownDeg)
            down = std::clamp(std::floor((up + down - leastSpanDeg) * 50) / 100, -90.0, 90 - leastSpanDeg);
        if (options.fovUpDeg)
            down = std::max(-90.0, up - leastSpanDeg);
        else
            up = std::min(90.0, down + leastSpanDeg);
    }
    model.fovUpDeg = up;
    model.fovDownDeg = down;
}

} // namespace

void checkOptions(const ImageOptions& options)
{
    if (options.rows == Rows::Beams && options.setsEvenRows())
        fail<UsageError>("--rows beams takes its rows from the beams, so it goes with neither --height nor "
                         "--fov-up nor --fov-down");
    if (options.rows == Rows::Beams && options.sensor && options.sensor->beams.empty())
        fail<UsageError>("--rows beams needs beams, and the sensor {} has even rows", options.sensorName);
    overridden(options.sensor.value_or(SensorModel()), options).validate();
}

SensorModel overridden(SensorModel sensor, const ImageOptions& options)
{
    applyLimits(sensor, options);
    if (options.rows == Rows::Uniform || options.setsEvenRows())
        sensor.beams.clear();
    sensor.height = options.height.value_or(sensor.height);
    sensor.fovUpDeg = options.fovUpDeg.value_or(sensor.fovUpDeg);
    sensor.fovDownDeg = options.fovDownDeg.value_or(sensor.fovDownDeg);
    return sensor;
}

int squareHeight(const SensorModel& model)
{
    const double square = std::round(model.width * (model.fovUpDeg - model.fovDownDeg) / 360);
    return int(std::clamp(square, 1.0,
                          std::min<double>(limits::imageHeight, double(limits::imagePixels) / model.width)));
}

Pose Planner::home()
{
    if (m_home)
        return *m_home;
    m_home = m_cloud.host().viewpoint.value_or(Pose());
    if (!m_cloud.host().viewpoint && !m_cloud.scene()) {
        const Box box = m_cloud.bounds();
        const glm::dvec3 farthest = glm::max(glm::abs(box.low), glm::abs(box.high));
        if (glm::length(farthest) > farAwayM && extent(Pose(), {}).nearestM > farAwayM)
            m_home->position = (box.low + box.high) / 2.0;
    }
    return *m_home;
}

const std::optional<Sweep>& Planner::sweep(bool insist)
{
    auto& known = m_sweeps[insist];
    if (!known)
        known = findSweep(m_cloud.host(), home(), insist);
    return *known;
}

CloudExtent Planner::extent(const Pose& pose, const SensorModel& model)
{
    const std::tuple question(pose, model.minRangeM, model.maxRangeM);
    if (m_extentOf != question) {
        m_extent = measureExtent(m_cloud, SensorLens(m_cloud.backend()).make(model, pose, m_cloud.origin()));
        m_extentOf = question;
    }
    return m_extent;
}

Plan Planner::plan(const ImageOptions& options)
{
    checkOptions(options);
    Plan plan{{}, options.pose ? *options.pose : home()};
    if (!options.pose && !m_cloud.host().viewpoint && plan.pose != Pose()) {
        const glm::dvec3& at = plan.pose.position;
        plan.notes.push_back(fmt::format(
            "every point is over 1 km from the origin, so the sensor stands at the cloud's centre, "
            "({:.2f}, {:.2f}, {:.2f}); --pose moves it",
            at.x, at.y, at.z));
    }
    if (options.sensor)
        planGivenSensor(plan, options);
    else if (options.rows == Rows::Beams ||
             (options.rows == Rows::Auto && !options.setsEvenRows() && plan.pose == home() && sweep(false)))
        planBeams(plan, options);
    else
        planEven(plan, options);
    plan.model.validate();
    return plan;
}

void Planner::planGivenSensor(Plan& plan, const ImageOptions& options)
{
    plan.model = overridden(options.sensor.value(), options);
    plan.rowsReason = fmt::format("{} of {}", plan.model.beams.empty() ? "even rows" : "the beams",
                                  options.sensorName.empty() ? "the scans' sensor" : options.sensorName);
    if (!plan.model.beams.empty() && plan.pose == home()) {
        if (const auto& found = sweep(options.rows == Rows::Beams))
            plan.rings = found->rowsIn(plan.model);
    }
    if (!plan.rings.empty())
        plan.rowsReason += ", matched to the sweep's own rings";
    else if (plan.pose == home() &&
             !options.sensorName.empty()) { // a model with no name was fitted, not chosen
        if (const auto misfit = describeMisfit(m_cloud.host(), plan.pose, plan.model, options.sensorName))
            plan.notes.push_back(*misfit);
    }
}

void Planner::planBeams(Plan& plan, const ImageOptions& options)
{
    const std::optional<Sweep>& found = sweep(false) ? sweep(false) : sweep(true);
    if (!found)
        fail("no beams were found: it is not a single sweep of a spinning LiDAR; name a --sensor, or use "
             "even rows");
    if (!m_sweepWidth)
        m_sweepWidth = found->width();
    plan.model.setBeams(found->beams);
    plan.model.width = *m_sweepWidth;
    applyLimits(plan.model, options);
    plan.rowsReason = "one row a beam, found from " + found->source;
    if (plan.pose == home())
        plan.rings = found->rows;
}

void Planner::planEven(Plan& plan, const ImageOptions& options)
{
    SensorModel& model = plan.model;
    const bool cube = m_cloud.scene() && m_cloud.scene()->scene == Scene::Cube;
    if (cube) {
        model.width = 640;
        model.height = 480;
        model = overridden(model, options);
    } else {
        applyLimits(model, options);
        fitView(model, options,
                options.fovUpDeg && options.fovDownDeg ? CloudExtent() : extent(plan.pose, model));
        model.height = options.height.value_or(squareHeight(model));
    }
    plan.rowsReason = options.rows == Rows::Uniform ? "even rows, as asked"
                      : options.setsEvenRows()      ? "even rows, since the height or the view is given"
                      : m_cloud.scene()             ? "even rows, since the cloud is generated"
                      : plan.pose != home()
                          ? "even rows, since the sensor was moved"
                          : "even rows, since this is not a single sweep of a spinning LiDAR";
}

} // namespace rl
