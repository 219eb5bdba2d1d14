// Points in a backend's memory: one float32 array for each coordinate, 12 bytes a point. Where a GPU has no
// room for them they lie in the host's memory, and its stages read them over the bus.
#pragma once

#include "core/PointCloud.h"
#include "gpu/runtime/DeviceArray.h"
#include "gpu/spatial/HeldPoints.h"

namespace rangeloom {

class DeviceCloud {
public:
    explicit DeviceCloud(Backend& backend);

    // Holds the cloud's coordinates. The CPU backend reads them where they are.
    void upload(const PointCloud& cloud);

    // Makes room for points that a stage will write. Only the padding is filled.
    PointArrays resize(std::int64_t size, const glm::dvec3& origin = glm::dvec3(0.0));

    Backend& backend() const { return m_axes[0].backend(); }
    PointArrays points() const { return {m_axes[0].data(), m_axes[1].data(), m_axes[2].data(), m_size}; }
    std::int64_t size() const { return m_size; }
    const glm::dvec3& origin() const { return m_origin; } // that the coordinates are relative to

private:
    void makeRoom(std::int64_t size);

    std::array<DeviceArray<float>, 3> m_axes;
    std::int64_t m_size = 0;
    glm::dvec3 m_origin{0.0};
};

} // namespace rangeloom
