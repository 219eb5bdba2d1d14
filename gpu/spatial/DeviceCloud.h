// Points in a backend's memory: one float32 array for each coordinate, 12 bytes a point.
#pragma once

#include "core/PointCloud.h"
#include "gpu/runtime/DeviceArray.h"

namespace rangeloom {

struct PointRange {
    std::int64_t first = 0, count = 0;
};

class DeviceCloud {
public:
    explicit DeviceCloud(Backend& backend);

    // Holds the cloud's coordinates. The CPU backend reads them where they are.
    void upload(const PointCloud& cloud);

    // Makes some of the uploaded points invalid, and gives back those of the call before. `uploaded` is the
    // cloud that upload() was given, and does not change.
    void leaveOut(const PointCloud& uploaded, PointRange points);
    PointRange leftOut() const { return m_leftOut; }

    // Makes room for points that a stage will write. Only the padding is filled.
    PointArrays resize(std::int64_t size, const glm::dvec3& origin = glm::dvec3(0.0));

    Backend& backend() const { return m_axes[0].backend(); }
    PointArrays points() const { return {m_axes[0].data(), m_axes[1].data(), m_axes[2].data(), m_size}; }
    std::int64_t size() const { return m_size; }
    const glm::dvec3& origin() const { return m_origin; } // that the coordinates are relative to

private:
    std::array<DeviceArray<float>, 3> m_axes;
    std::int64_t m_size = 0;
    glm::dvec3 m_origin{0.0};
    PointRange m_leftOut;
};

} // namespace rangeloom
