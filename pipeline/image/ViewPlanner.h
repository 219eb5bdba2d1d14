// Settles how one cloud is seen: where the sensor stands, its model, and whether points take the rows of
// their own rings. It remembers what it has measured, so that planning again for the same cloud is quick.
#pragma once

#include "pipeline/image/LoadedCloud.h"
#include "sensor/FitSensor.h"
#include "sensor/Sweep.h"

#include <map>

namespace rangeloom {

struct ViewPlan {
    SensorModel model;
    Pose pose;
    SharedArray<std::uint16_t> rings = {}; // each point's row; empty where it takes that of the nearest beam
    std::string rowsReason = {};           // which rows were chosen, and why
    std::vector<std::string> notes = {};
};

class ViewPlanner {
public:
    explicit ViewPlanner(const LoadedCloud& cloud) : m_cloud(cloud) {}

    // With a model that is fitted to this cloud.
    ViewPlan plan(const ImageOptions& options);

    // With a model that was fitted under the same options, such as to the whole data set of this scan.
    ViewPlan plan(const FittedSensor& sensor, const ImageOptions& options);

    CloudMeasurement measure(const MeasurementRequest& request);

    // Where the sensor stands unless a pose is given.
    Pose defaultPose();

private:
    const std::optional<Sweep>& sweep(RingField trust);
    const std::optional<Sweep>& sweepOrRingField();
    const Sweep* sweepFor(const SensorModel& model, Rows rows);
    CloudExtent extent(const Pose& pose, double minRangeM, double maxRangeM);

    const LoadedCloud& m_cloud;
    std::optional<Pose> m_defaultPose;
    std::map<RingField, std::optional<Sweep>> m_sweeps;
    std::optional<int> m_firings;
    std::optional<std::tuple<Pose, double, double>> m_extentOf;
    CloudExtent m_extent;
};

} // namespace rangeloom
