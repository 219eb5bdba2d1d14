// How one cloud is seen.
#pragma once

#include "core/PointCloud.h"
#include "gpu/projection/ProjectionTables.h"

namespace rangeloom {

enum class PoseSource {
    Stated,        // by the options or the cloud
    Rings,         // of a sweep in another frame
    RingsOnGround, // the same, but for its height, which is a guess
    Camera,        // turned to look along a depth camera's axis
};

struct ViewPlan {
    SensorModel model;
    Pose pose;
    GivenPixels given = {};      // the rows of a sweep's own rings, and the columns that its points slid to
    std::string rowsReason = {}; // which rows were chosen, and why
    std::vector<std::string> notes = {};
    PoseSource poseSource = PoseSource::Stated;

    bool movesSensor() const { return poseSource != PoseSource::Stated; }
};

// Where the sensor of a scan's plan stands in the world. A sequence's pose is that of the sensor as the scan
// has it.
inline Pose sensorInWorld(const ViewPlan& plan, const PointCloud& scan, const Pose& ofSequence)
{
    return plan.movesSensor() ? ofSequence * scan.viewpoint.value_or(Pose()).inverse() * plan.pose
                              : ofSequence;
}

} // namespace rangeloom
