// Brings chosen points from a backend's memory to the host.
#pragma once

#include "gpu/spatial/DeviceCloud.h"
#include "gpu/spatial/GatherStage.h"

namespace rangeloom {

// The points at `places`, where -1 gives an empty one. Any intensities become the field "intensity".
template <class Points>
PointCloud gatherToHost(Backend& backend, const Points& points, const glm::dvec3& origin,
                        StridedFloats intensity, const SharedArray<std::int32_t>& places)
{
    DeviceArray<int> wanted(backend);
    DeviceCloud picked(backend);
    DeviceArray<float> values(backend);
    const PointArrays to = picked.resize(places.size());
    backend.run(GatherPoints<Points>{points, intensity, wanted.share(places), to,
                                     values.resize(intensity.first ? places.size() : 0)});

    PointCloud cloud = PointCloud::withSize(places.size());
    cloud.origin = origin;
    const std::array axes{to.x, to.y, to.z};
    for (int axis = 0; axis < 3; ++axis)
        backend.download(cloud.axes[axis].data(), axes[axis], cloud.size * std::int64_t(sizeof(float)));
    if (intensity.first)
        cloud.fields.push_back(Field::wrap("intensity", values.download()));
    return cloud;
}

} // namespace rangeloom
