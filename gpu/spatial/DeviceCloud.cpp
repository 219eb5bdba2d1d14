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
    m_leftOut = {};
}

void DeviceCloud::leaveOut(const PointCloud& uploaded, PointRange points)
{
    const SharedArray<float>& x = uploaded.axes[0];       // one NaN makes a point invalid
    if (points.count > 0 && m_axes[0].data() == x.data()) // others may be reading that
        m_axes[0].assign({x.data(), size_t(x.size())});
    if (m_leftOut.count > 0)
        backend().upload(m_axes[0].data() + m_leftOut.first, x.data() + m_leftOut.first, 4 * m_leftOut.count);
    if (points.count > 0)
        backend().fill(m_axes[0].data() + points.first, 0xFF, 4 * points.count);
    m_leftOut = points;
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
    m_leftOut = {};
    return points();
}

} // namespace rangeloom
