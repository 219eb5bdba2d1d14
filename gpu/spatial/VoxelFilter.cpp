#include "gpu/spatial/VoxelFilter.h"

#include "core/Error.h"
#include "core/Text.h"
#include "gpu/spatial/VoxelStage.h"

#include <bit>

namespace rangeloom {

std::uint32_t slotsFor(std::int64_t voxels)
{
    constexpr std::int64_t most = 1'400'000'000; // so that a slot's number fits an int
    if (voxels > most)
        fail("past the limit of {} voxels", countText(most));
    return std::bit_ceil(std::uint32_t(voxels + voxels / 2 + 16));
}

VoxelFilter::VoxelFilter(Backend& backend, double voxelM, const glm::dvec3& centre)
    : m_voxelM(voxelM), m_centre(centre), m_scan(backend), m_keys(backend), m_firsts(backend), m_keep(backend)
{
}

void VoxelFilter::reserve(std::int64_t voxels)
{
    const std::uint32_t slots = slotsFor(voxels);
    if (slots <= m_keys.size())
        return;
    Backend& backend = m_scan.backend();
    DeviceArray<Key> keys(backend), firsts(backend);
    backend.run(Rehash{{m_keys.data(), std::uint32_t(m_keys.size())},
                       {keys.resizeFilled(slots, 0xFF), slots},
                       firsts.resizeFilled(slots, 0xFF)});
    backend.finish();
    m_keys = std::move(keys);
    m_firsts = std::move(firsts);
}

SharedArray<std::uint8_t> VoxelFilter::firstInVoxel(const PointCloud& scan, const Pose& toWorld)
{
    reserve(m_voxels + scan.size);
    m_scan.upload(scan);
    DownsampleCounts counts{};
    VoxelDownsample stage{m_scan.points(), {},
                          m_order,         {m_keys.data(), std::uint32_t(m_keys.size())},
                          m_firsts.data(), m_keep.resize(scan.size),
                          &counts};
    const auto rows = poseOf(rotationOf(toWorld) / m_voxelM,
                             toWorld * scan.origin / m_voxelM - glm::round(m_centre / m_voxelM))
                          .rows();
    std::copy(rows.begin(), rows.end(), stage.toVoxels);
    m_scan.backend().run(stage);
    if (counts.outOfReach > 0)
        fail("voxels of {:g} m reach {:g} m from the first pose, and some points lie further; choose larger "
             "voxels",
             m_voxelM, m_voxelM * Voxel::reach);
    m_voxels += counts.kept;
    m_order += scan.size;
    return m_keep.download();
}

} // namespace rangeloom
