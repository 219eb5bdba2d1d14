// A device cloud with the bounding box of each block, by which a projection skips what it cannot see.
#pragma once

#include "gpu/spatial/BlockBox.h"
#include "gpu/spatial/DeviceCloud.h"

namespace rangeloom {

class BoundedCloud {
public:
    explicit BoundedCloud(Backend& backend) : m_cloud(backend), m_boxes(backend) {}

    // Lets `fill` replace the points, and then queues the work of finding their boxes.
    void replace(const std::function<void(DeviceCloud&)>& fill);

    // As DeviceCloud's. The boxes stay those of all the points.
    void leaveOut(const PointCloud& uploaded, PointRange points) { m_cloud.leaveOut(uploaded, points); }

    const DeviceCloud& cloud() const { return m_cloud; }
    const BlockBox* boxes() const { return m_boxes.data(); }

    // Around the valid points, in the file's coordinates. The first call waits for the backend.
    const Box& bounds() const;

    // True if consecutive points are far apart, as in a shuffled cloud. The first call waits for the backend.
    bool isUnordered() const;

    // Waits for the backend now, so that those two need not.
    void measureNow() const;

private:
    DeviceCloud m_cloud;
    DeviceArray<BlockBox> m_boxes;
    mutable std::optional<Box> m_bounds;
    mutable std::optional<bool> m_unordered;
};

} // namespace rangeloom
