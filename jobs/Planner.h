// Settles a range image's sensor model and pose: the options that were given, and the rest from the data.
#pragma once

#include "core/ImageOptions.h"
#include "gpu/DepthBuffer.h"
#include "jobs/sensor/Sweep.h"

namespace rl {

struct Plan {
    SensorModel model;
    Pose pose;
    Buffer<std::uint16_t> rings = {}; // each point's row, where the sweep's own rings are used
    std::string rowsReason = {};      // which rows were chosen, and why
    std::vector<std::string> notes = {};
};

// Throws UsageError for options that contradict each other, before any data is read.
void checkOptions(const ImageOptions& options);

// `sensor` with the given options in place of its own values.
SensorModel overridden(SensorModel sensor, const ImageOptions& options);

// The number of even rows that makes pixels about square.
int squareHeight(const SensorModel& model);

// Remembers what it has measured, so that planning again for the same cloud is quick.
class Planner {
public:
    explicit Planner(const DeviceCloud& cloud) : m_cloud(cloud) {}

    Plan plan(const ImageOptions& options);

    // Where the sensor stands unless a pose is given.
    Pose home();

private:
    const std::optional<Sweep>& sweep(bool insist);
    CloudExtent extent(const Pose& pose, const SensorModel& model);
    void planGivenSensor(Plan& plan, const ImageOptions& options);
    void planBeams(Plan& plan, const ImageOptions& options);
    void planEven(Plan& plan, const ImageOptions& options);

    const DeviceCloud& m_cloud;
    std::optional<Pose> m_home;
    std::array<std::optional<std::optional<Sweep>>, 2> m_sweeps; // by `insist`
    std::optional<int> m_sweepWidth;
    std::optional<std::tuple<Pose, double, double>> m_extentOf;
    CloudExtent m_extent;
};

} // namespace rl
