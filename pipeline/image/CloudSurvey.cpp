#include "pipeline/image/CloudSurvey.h"

#include "core/FieldNames.h"
#include "gpu/projection/ExtentStage.h"
#include "gpu/projection/ProjectionTables.h"
#include "sensor/LocateSweep.h"

namespace rangeloom {
namespace {

SweepPtr sharedSweep(std::optional<Sweep> sweep)
{
    return sweep ? std::make_shared<const Sweep>(std::move(*sweep)) : nullptr;
}

} // namespace

Pose CloudSurvey::storedPose()
{
    constexpr double farAwayM = 1000; // beyond any LiDAR's range, so the origin is a map's and not a sensor's
    if (m_storedPose)
        return *m_storedPose;
    Pose pose = m_cloud.host().viewpoint.value_or(Pose());
    if (!m_cloud.host().viewpoint && !m_cloud.scene()) {
        const Box& box = m_cloud.device().bounds();
        const glm::dvec3 farthest = glm::max(glm::abs(box.low), glm::abs(box.high));
        if (glm::length(farthest) > farAwayM && extent(Pose(), 0, INFINITY).nearestM > farAwayM)
            pose.position = (box.low + box.high) / 2.0;
    }
    return m_storedPose.emplace(pose);
}

std::optional<Pose> CloudSurvey::poseAlongZ()
{
    constexpr double widestCameraDeg = 65; // from the axis to a corner of the picture
    if (m_alongZ)
        return *m_alongZ;
    const Pose stored = storedPose();
    const CloudExtent seen = extent(stored, 0, INFINITY);
    std::optional<Pose> camera;
    if (seen.hasShape() &&
        seen.bottomDeg > 90 - widestCameraDeg) // as ROS and OpenCV have it: x right, y down
        camera = stored * Pose{{{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}}}};
    else if (seen.hasShape() && seen.topDeg < widestCameraDeg - 90) // as OpenGL has it: x right, y up
        camera = stored * Pose{{{{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}}}};
    return m_alongZ.emplace(camera);
}

std::optional<Pose> CloudSurvey::cameraPose()
{
    if (m_place == SensorPlace::AsStored || m_cloud.scene())
        return std::nullopt;
    return poseAlongZ();
}

CloudExtent CloudSurvey::extent(const Pose& pose, double minRangeM, double maxRangeM)
{
    return m_extent({pose, minRangeM, maxRangeM}, [&] {
        const SensorModel limits{.minRangeM = minRangeM, .maxRangeM = maxRangeM};
        SeenRanges seen{};
        m_cloud.backend().run(
            MeasureExtent{m_cloud.device().cloud().points(),
                          ProjectionTables(m_cloud.backend()).make(limits, pose, m_cloud.origin()), &seen});
        std::vector<Arc> quarters;
        for (const ValueRange& azimuths : seen.azimuth) {
            if (!azimuths.empty())
                quarters.push_back(
                    {180.0 * azimuths.high(), 180.0 * azimuths.high() - 180.0 * azimuths.low()});
        }
        return seen.points == 0
                   ? CloudExtent()
                   : CloudExtent{seen.points, 180.0 * seen.elevation.high(), 180.0 * seen.elevation.low(),
                                 std::sqrt(seen.squaredRange.low()), arcAround(quarters)};
    });
}

SweepPtr CloudSurvey::ownSweep(double minRangeM, RingField trust)
{
    const PointCloud& host = m_cloud.host();
    SweepPtr located = m_located(minRangeM, [&] {
        // The rows of a depth camera are nearly cones about its y axis, and a patch of them about any. A
        // sweep can lie along the z axis too, but only a dome's, or one high above the origin.
        constexpr double cameraReachM = 10;
        const bool mayBeCamera = host.size > 0 && host.size <= limits::sweepPoints &&
                                 ringFields(host.fields).empty() && poseAlongZ() &&
                                 extent(storedPose(), 0, INFINITY).nearestM < cameraReachM;
        const SweepPtr sweep = sharedSweep(mayBeCamera || m_place == SensorPlace::AsStored
                                               ? findSweep(host, storedPose(), RingField::IfItFits, minRangeM)
                                               : locateSweep(host, storedPose(), minRangeM));
        return sweep && mayBeCamera && !(sweep->isRaw() && sweep->firesEvenly()) ? nullptr : sweep;
    });
    if (located || trust == RingField::IfItFits || ringFields(host.fields).empty())
        return located;
    return m_byField(minRangeM, [&] { return sharedSweep(findSweep(host, storedPose(), trust, minRangeM)); });
}

SweepPtr CloudSurvey::sweepFor(const ImageOptions& options, double minRangeM, RingField trust)
{
    SweepPtr own = ownSweep(minRangeM, trust);
    if (!options.pose || (own && own->pose == *options.pose))
        return own;
    const Pose& pose = *options.pose;
    const bool isKnown = ownSweep(minRangeM, RingField::IfItFits) != nullptr;
    if (!isKnown && options.sensor &&
        pose != storedPose()) // its nearest beams will do, and a map is spared the search
        return nullptr;
    return m_atPose({pose, minRangeM, trust}, [&] {
        const std::optional<Sweep> near = isKnown ? sweepAtPose(m_cloud.host(), *own, pose) : std::nullopt;
        if (near || (isKnown && pose != storedPose()))
            return sharedSweep(near);
        return sharedSweep(
            findSweep(m_cloud.host(), pose, pose == storedPose() ? trust : RingField::IfItFits, minRangeM));
    });
}

const FiringGrid& CloudSurvey::columnsOf(const SweepPtr& sweep)
{
    return m_columns(sweep, [&] { return rangeloom::columnsOf(*sweep); });
}

} // namespace rangeloom
