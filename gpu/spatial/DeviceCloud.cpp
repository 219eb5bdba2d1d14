#include "gpu/spatial/DeviceCloud.h"

namespace rangeloom {
namespace {

constexpr std::int64_t bytesPerPoint = 3 * sizeof(float);

} // namespace

DeviceCloud::DeviceCloud(Backend& backend)
    : m_axes{DeviceArray<float>(backend), DeviceArray<float>(backend), DeviceArray<float>(backend)}
{
}

void DeviceCloud::upload(const PointCloud& cloud)
{
    if (backend().isCuda() && cloud.size > m_size)
        backend().requireMemory(bytesPerPoint * cloud.size);
    for (int axis = 0; axis < 3; ++axis)
        m_axes[axis].share(cloud.axes[axis]);
    m_size = cloud.size;
    m_origin = cloud.origin;
}

PointArrays DeviceCloud::resize(std::int64_t size, const glm::dvec3& origin)
{
    const std::int64_t padded = blocksFor(size) * blockPoints;
    if (size > m_size)
        backend().requireMemory(bytesPerPoint * padded);
    for (DeviceArray<float>& axis : m_axes) // bytes of 0xFF make a NaN
        backend().fill(axis.resize(padded) + size, 0xFF, 4 * (padded - size));
    m_size = size;
    m_origin = origin;
    return points();
}

} // namespace rangeloom
