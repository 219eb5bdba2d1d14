#include "gpu/spatial/DeviceCloud.h"

namespace rangeloom {
namespace {

constexpr std::int64_t bytesPerPoint = 3 * sizeof(float);

} // namespace

DeviceCloud::DeviceCloud(Backend& backend)
    : m_axes{DeviceArray<float>(backend), DeviceArray<float>(backend), DeviceArray<float>(backend)}
{
}

void DeviceCloud::makeRoom(std::int64_t size)
{
    const std::int64_t padded = blocksFor(size) * blockPoints, bytes = bytesPerPoint * padded;
    const bool grows = padded > m_axes[0].size(), spills = grows && !backend().hasRoomFor(bytes);
    if (grows)
        spills ? requireHostMemory(bytes) : backend().requireMemory(bytes);
    for (DeviceArray<float>& axis : m_axes)
        spills ? axis.resizeOnHost(padded) : axis.resize(padded);
}

void DeviceCloud::upload(const PointCloud& cloud)
{
    if (backend().isCuda())
        makeRoom(cloud.size);
    for (int axis = 0; axis < 3; ++axis)
        m_axes[axis].share(cloud.axes[axis]);
    m_size = cloud.size;
    m_origin = cloud.origin;
}

PointArrays DeviceCloud::resize(std::int64_t size, const glm::dvec3& origin)
{
    makeRoom(size);
    for (DeviceArray<float>& axis : m_axes) // bytes of 0xFF make a NaN
        backend().fill(axis.data() + size, 0xFF, 4 * (axis.size() - size));
    m_size = size;
    m_origin = origin;
    return points();
}

} // namespace rangeloom
