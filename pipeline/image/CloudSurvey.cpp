#include "pipeline/image/CloudSurvey.h"

#include "core/FieldNames.h"
#include "gpu/projection/ExtentStage.h"
#include "gpu/projection/ProjectionTables.h"
#include "sensor/LocateSweep.h"

namespace rangeloom {
namespace {

constexpr double farAwayM = 1000;     // beyond any LiDAR's range, so the origin is a map's and not a sensor's
constexpr double cornerSlope = 0.466; // 65 degrees from the axis: no depth camera's picture reaches further

SweepPtr sharedSweep(std::optional<Sweep> sweep)
{
    return sweep ? std::make_shared<const Sweep>(std::move(*sweep)) : nullptr;
}

// Of the origin of the file's coordinates.
bool hasSampleWithin(const LoadedCloud& cloud, double distanceM)
{
    constexpr std::int64_t samples = 16;
    const PointCloud sample = cloud.sample(everyNth(cloud.size() / samples + 1, cloud.size()));
    for (std::int64_t i = 0; i < sample.size; ++i) {
        if (glm::length(sample.point(i)) < distanceM)
            return true;
    }
    return false;
}

Arc arcOfAzimuths(const SeenRanges& seen)
{
    std::vector<Arc> quarters;
    for (const ValueRange& azimuths : seen.azimuth) {
        if (!azimuths.empty())
            quarters.push_back({180.0 * azimuths.high(), 180.0 * azimuths.high() - 180.0 * azimuths.low()});
    }
    return arcAround(quarters);
}

} // namespace

bool plainlySurroundOrigin(const StridedPoints& points)
{
    constexpr int samples = 64, fewestBeside = 12; // a camera's cloud has 1% there at most
    int beside = 0;
    for (int k = 0; k < samples && points.count > 0; ++k) {
        const Vec3 p = points[std::int64_t(hashBits(k) % points.count)];
        if (p.length() > farAwayM / 2)
            return false;
        beside += std::abs(p.z) < cornerSlope * std::hypot(p.x, p.y);
    }
    return beside >= fewestBeside;
}

Pose CloudSurvey::storedPose()
{
    if (m_storedPose)
        return *m_storedPose;
    Pose pose = m_cloud.host().viewpoint.value_or(Pose());
    // A sample spares most clouds a pass over their points.
    if (!m_cloud.host().viewpoint && !m_cloud.scene() && !hasSampleWithin(m_cloud, farAwayM / 2)) {
        const Box box = m_cloud.bounds();
        const glm::dvec3 farthest = glm::max(glm::abs(box.low), glm::abs(box.high));
        if (glm::length(farthest) > farAwayM && extent(Pose(), 0, INFINITY).nearestM > farAwayM)
            pose.position = (box.low + box.high) / 2.0;
    }
    return m_storedPose.emplace(pose);
}

std::optional<Pose> CloudSurvey::poseAlongZ()
{
    constexpr double mostStrayShare = 0.01;
    constexpr std::int64_t samples = 2003, fewest = 64;
    if (m_alongZ)
        return *m_alongZ;
    const PointCloud sample = m_cloud.sample(everyNth(m_cloud.size() / samples | 1, m_cloud.size()));
    const Pose stored = storedPose(), toSensor = stored.inverse();
    double valid = 0, ahead = 0, behind = 0;
    for (std::int64_t i = 0; i < sample.size; ++i) {
        const glm::dvec3 p = toSensor * sample.point(i);
        const double edgeM = cornerSlope * glm::length(glm::dvec2(p));
        valid += sample.isValid(i), ahead += p.z > edgeM, behind += p.z < -edgeM;
    }
    std::optional<Pose> camera;
    if (valid >= fewest && std::max(ahead, behind) >= (1 - mostStrayShare) * valid) {
        const Pose yDown{{{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}}}}; // as ROS and OpenCV have it
        const Pose yUp{{{{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}}}};   // as OpenGL has it
        camera = stored * (ahead > behind ? yDown : yUp);
    }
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
        const Projection projection =
            ProjectionTables(m_cloud.backend()).make(limits, pose, m_cloud.origin());
        m_cloud.forEachPiece([&](const PointArrays& piece, std::int64_t) {
            SeenRanges inPiece{};
            if (seen.points > 0 && !arcOfAzimuths(seen).isNarrow()) // it gets a full turn, whatever follows
                m_cloud.backend().run(MeasureExtent<Azimuths::LeftOut>{piece, projection, &inPiece});
            else
                m_cloud.backend().run(MeasureExtent<Azimuths::Measured>{piece, projection, &inPiece});
            seen.include(inPiece);
        });
        return seen.points == 0
                   ? CloudExtent()
                   : CloudExtent{seen.points, 180.0 * seen.elevation.high(), 180.0 * seen.elevation.low(),
                                 std::sqrt(seen.squaredRange.low()), arcOfAzimuths(seen)};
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
    return located || trust == RingField::IfItFits ? located : sweepByField(minRangeM);
}

SweepPtr CloudSurvey::sweepByField(double minRangeM)
{
    if (ringFields(m_cloud.host().fields).empty())
        return nullptr;
    return m_byField(minRangeM, [&] {
        return sharedSweep(findSweep(m_cloud.host(), storedPose(), RingField::Required, minRangeM));
    });
}

SweepPtr CloudSurvey::sweepFor(const ImageOptions& options, double minRangeM, RingField trust)
{
    if (!options.pose)
        return ownSweep(minRangeM, trust);
    const Pose& pose = *options.pose;
    SweepPtr own = ownSweep(minRangeM, RingField::IfItFits);
    if (own && own->pose == pose)
        return own;
    SweepPtr atPose = m_atPose({pose, minRangeM, options.sensor.has_value()}, [&] {
        const std::optional<Sweep> near =
            own ? sweepAtPose(m_cloud.host(), *own, storedPose(), pose) : std::nullopt;
        // With a given sensor its nearest beams will do, which spares a map the search from every pose.
        const bool mayBeSensor = own ? pose == storedPose() : pose != storedPose() && !options.sensor;
        return sharedSweep(
            near || !mayBeSensor ? near : findSweep(m_cloud.host(), pose, RingField::IfItFits, minRangeM));
    });
    return atPose || trust == RingField::IfItFits || pose != storedPose() ? atPose : sweepByField(minRangeM);
}

const Panorama* CloudSurvey::panorama()
{
    const PointCloud& host = m_cloud.host();
    if (!m_panorama)
        m_panorama = findField(host.fields, gridRowField) ? findPanorama(host, storedPose()) : std::nullopt;
    return *m_panorama ? &**m_panorama : nullptr;
}

const FiringGrid& CloudSurvey::columnsOf(const SweepPtr& sweep)
{
    return m_columns(sweep, [&] { return rangeloom::columnsOf(*sweep); });
}

} // namespace rangeloom
