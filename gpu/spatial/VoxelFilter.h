// Thins a stream of scans to the first point in each voxel. Its memory grows with the voxels, not the points.
#pragma once

#include "gpu/spatial/DeviceCloud.h"

namespace rangeloom {

class VoxelFilter {
public:
    // Voxels are aligned with the world's origin. There is room for a million on each side of `centre`.
    VoxelFilter(Backend& backend, double voxelM, const glm::dvec3& centre);

    // 1 for each point that is the first in its voxel so far.
    SharedArray<std::uint8_t> firstInVoxel(const PointCloud& scan, const Pose& toWorld);

private:
    void reserve(std::int64_t voxels);

    double m_voxelM;
    glm::dvec3 m_centre;
    DeviceCloud m_scan;
    DeviceArray<Key> m_keys, m_firsts;
    DeviceArray<std::uint8_t> m_keep;
    std::int64_t m_voxels = 0;
    Key m_order = 1;
};

} // namespace rangeloom
