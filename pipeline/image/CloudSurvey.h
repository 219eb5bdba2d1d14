// What a cloud's own geometry says of its sensor: where it stood, what it covered, and its beams. Each answer
// is worked out when it is first asked for, and the last of each kind is kept.
#pragma once

#include "core/Remembered.h"
#include "pipeline/image/LoadedCloud.h"
#include "sensor/EvenRows.h"
#include "sensor/Panorama.h"
#include "sensor/SweepArc.h"
#include "sensor/SweepColumns.h"

namespace rangeloom {

// Whether the geometry may put the sensor elsewhere than the cloud says.
enum class SensorPlace { FromGeometry, AsStored };

// True if a small sample shows that a survey would leave the sensor at the origin of these points, which are
// on the host: they lie near it, and not along the z axis.
bool plainlySurroundOrigin(const StridedPoints& points);

class CloudSurvey {
public:
    CloudSurvey(const LoadedCloud& cloud, SensorPlace place) : m_cloud(cloud), m_place(place) {}

    // Where the cloud says that the sensor is: at its viewpoint or its origin, or amid a map that lies far
    // away.
    Pose storedPose();

    // For a depth camera's cloud, which lies along the z axis: the stored pose, turned to look that way.
    std::optional<Pose> cameraPose();

    CloudExtent extent(const Pose& pose, double minRangeM, double maxRangeM);

    // The cloud as one sweep, about wherever its sensor was.
    SweepPtr ownSweep(double minRangeM, RingField trust);
    // Likewise, but about the options' pose if they have one; and then only if that is where its sensor was.
    SweepPtr sweepFor(const ImageOptions& options, double minRangeM, RingField trust);

    const FiringGrid& columnsOf(const SweepPtr& sweep);

    // About the stored pose; null if the cloud is not on a scanner's grid.
    const Panorama* panorama();

private:
    std::optional<Pose> poseAlongZ();
    SweepPtr sweepByField(double minRangeM);

    const LoadedCloud& m_cloud;
    SensorPlace m_place;
    std::optional<Pose> m_storedPose;
    Remembered<std::tuple<Pose, double, double>, CloudExtent> m_extent;
    Remembered<double, SweepPtr> m_located, m_byField;
    Remembered<std::tuple<Pose, double, bool>, SweepPtr> m_atPose;
    Remembered<SweepPtr, FiringGrid> m_columns;
    std::optional<std::optional<Pose>> m_alongZ;
    std::optional<std::optional<Panorama>> m_panorama;
};

} // namespace rangeloom
