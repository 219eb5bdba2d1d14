// A cloud's points in spatial order, under a hierarchy of boxes: 16.7 bytes a point. It never changes once it
// is built, so any backend on the same memory may read it. IndexTraversal.h projects it.
#pragma once

#include "gpu/index/IndexLevel.h"
#include "gpu/spatial/DeviceCloud.h"
#include "rangeloom/Progress.h"

namespace rangeloom {

// Whether views of that many pixels are quicker through an index. The CPU takes twice as long over a point
// that it reads that way, and with few points to a pixel it has to read over half of them.
inline bool indexPays(const Backend& backend, std::int64_t points, std::int64_t pixels)
{
    constexpr std::int64_t leastPointsPerPixel = 24;
    return backend.isCuda() || points >= leastPointsPerPixel * pixels;
}

class SpatialIndex {
public:
    // For the memory of `backend`, which must be able to read the points; it waits for the backend. Where a
    // GPU has no room for both the points and their index, the CPU builds it, and the leaves stay in the
    // host's memory.
    SpatialIndex(Backend& backend, const PointArrays& points, const Progress& progress = {});

    // From the leaves up to a level of few nodes.
    const std::vector<IndexLevel>& levels() const { return m_levels; }
    HeldPoints points() const { return {m_levels[0].points, {m_indices}, {}}; }
    bool hasLeavesOnHost() const { return m_hasLeavesOnHost; }

private:
    void build(Backend& builder, Backend& user, const PointArrays& points, const Progress& progress);
    void buildOnHost(Backend& gpu, const PointArrays& points, const Progress& progress);
    void addLevels(Backend& builder);

    std::vector<IndexLevel> m_levels;
    std::uint32_t* m_indices = nullptr;
    bool m_hasLeavesOnHost = false;
    std::shared_ptr<void> m_indexMemory, m_leafMemory, m_levelMemory;
    std::int64_t m_levelBytes = 0;
};

} // namespace rangeloom
