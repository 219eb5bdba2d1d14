#include "gpu/spatial/BoundedCloud.h"

#include "gpu/spatial/BoundsStage.h"

namespace rangeloom {

void BoundedCloud::replace(const std::function<void(DeviceCloud&)>& fill)
{
    m_bounds.reset();
    m_unordered.reset();
    fill(m_cloud);
    m_cloud.backend().run(BoundBlocks{m_cloud.points(), m_boxes.resize(blocksFor(m_cloud.size()))});
}

const Box& BoundedCloud::bounds() const
{
    if (!m_bounds) {
        AxisRanges ranges{};
        m_cloud.backend().run(MergeBoxes{boxes(), int(m_boxes.size()), &ranges});
        m_bounds = {m_cloud.origin(), m_cloud.origin()};
        if (!ranges.x.empty()) {
            m_bounds->low += glm::dvec3(ranges.x.low(), ranges.y.low(), ranges.z.low());
            m_bounds->high += glm::dvec3(ranges.x.high(), ranges.y.high(), ranges.z.high());
        }
    }
    return *m_bounds;
}

void BoundedCloud::measureNow() const
{
    m_unordered = isUnordered();
    m_cloud.backend().finish();
}

bool BoundedCloud::isUnordered() const
{
    constexpr double shuffledShare = 0.8; // a block of random points spans nearly all of every axis
    if (!m_unordered && m_boxes.size() > 0) {
        BlockBox middle{};
        m_cloud.backend().download(&middle, boxes() + m_boxes.size() / 2, sizeof(BlockBox));
        const Vec3 size = middle.high - middle.low;
        m_unordered = glm::all(glm::greaterThan(glm::dvec3(size.x, size.y, size.z),
                                                shuffledShare * (bounds().high - bounds().low)));
    }
    return m_unordered.value_or(false);
}

} // namespace rangeloom
