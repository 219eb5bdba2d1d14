#include "gpu/spatial/BoundedCloud.h"

#include "gpu/spatial/BoundsStage.h"

namespace rangeloom {

void BoundedCloud::replace(const std::function<void(DeviceCloud&)>& fill)
{
    m_bounds.reset();
    m_unordered.reset();
    m_cache.reset();
    m_index.reset();
    m_leftOut = {};
    fill(m_cloud);
    m_origin = m_cloud.origin();
    backend().run(
        BoundBlocks<blockPoints>{m_cloud.points(), m_boxes.resizeAnywhere(blocksFor(m_cloud.size()))});
}

void BoundedCloud::buildIndex(const Progress& progress)
{
    if (m_cloud.size() > 0)
        adopt(std::make_shared<SpatialIndex>(backend(), m_cloud.points(), progress));
    backend().finish();
}

void BoundedCloud::adopt(std::shared_ptr<const SpatialIndex> index)
{
    m_index = std::move(index);
    m_cloud = DeviceCloud(backend());
    m_boxes = DeviceArray<BlockBox>(backend());
    if (!m_index->hasLeavesOnHost())
        return;
    constexpr std::int64_t leftForImages = 768 << 20; // with their lists, in a window
    constexpr std::int64_t mostBytesPerPoint = 4; // a third of the points, which is more than a view reads
    const std::int64_t freeBytes = backend().memory().freeBytes;
    try {
        cacheLeaves(
            std::min(mostBytesPerPoint * size(), freeBytes - std::min(leftForImages, freeBytes * 2 / 3)));
    } catch (const OutOfMemory&) { // every leaf is then read where it lies
        m_cache.reset();
    }
}

HeldPoints BoundedCloud::points() const
{
    return m_index ? m_index->points() : HeldPoints{m_cloud.points(), {}, {}};
}

const Box& BoundedCloud::bounds() const
{
    if (!m_bounds) {
        AxisRanges ranges{};
        backend().run(
            m_index ? MergeBoxes{m_index->levels().back().boxes, m_index->levels().back().nodes, &ranges}
                    : MergeBoxes{boxes(), int(m_boxes.size()), &ranges});
        m_bounds = {m_origin, m_origin};
        if (!ranges.x.empty()) {
            m_bounds->low += glm::dvec3(ranges.x.low(), ranges.y.low(), ranges.z.low());
            m_bounds->high += glm::dvec3(ranges.x.high(), ranges.y.high(), ranges.z.high());
        }
    }
    return *m_bounds;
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
