// A device cloud with boxes around its points, by which a projection skips what it cannot see. At first it
// lies in the order of its file, with a box around each block. A spatial index can then take the place of
// both.
#pragma once

#include "gpu/index/LeafCache.h"

namespace rangeloom {

class BoundedCloud {
public:
    explicit BoundedCloud(Backend& backend) : m_cloud(backend), m_boxes(backend) {}

    // Lets `fill` replace the points, and then queues the work of finding their boxes.
    void replace(const std::function<void(DeviceCloud&)>& fill);

    // Builds the index, and waits for it.
    void buildIndex(const Progress& progress = {});
    // Takes an index that was built from cloud(), and lets go of that.
    void adopt(std::shared_ptr<const SpatialIndex> index);
    // For an index whose leaves are on the host: keeps about that many bytes of them on the backend.
    void cacheLeaves(std::int64_t bytes)
    {
        m_cache = std::make_unique<LeafCache>(backend(), *m_index, bytes);
    }

    // No view shows these points, until the next call. They are still counted, as hidden if they are in view.
    void leaveOut(PointRange points) { m_leftOut = points; }
    PointRange leftOut() const { return m_leftOut; }

    Backend& backend() const { return m_cloud.backend(); }
    HeldPoints points() const;
    std::int64_t size() const { return points().count; }
    const glm::dvec3& origin() const { return m_origin; }

    // Until there is an index.
    const DeviceCloud& cloud() const { return m_cloud; }
    const BlockBox* boxes() const { return m_boxes.data(); }

    // Each is null if there is none. Only this cloud's own backend may use the cache.
    const SpatialIndex* index() const { return m_index.get(); }
    LeafCache* cache() const { return m_cache.get(); }

    // Around the valid points, in the file's coordinates. The first call waits for the backend.
    const Box& bounds() const;

    // True if consecutive points are far apart, as in a shuffled cloud. The first call waits for the backend.
    bool isUnordered() const;

private:
    DeviceCloud m_cloud;
    DeviceArray<BlockBox> m_boxes;
    std::shared_ptr<const SpatialIndex> m_index;
    std::unique_ptr<LeafCache> m_cache;
    glm::dvec3 m_origin{0.0};
    PointRange m_leftOut;
    mutable std::optional<Box> m_bounds;
    mutable std::optional<bool> m_unordered;
};

} // namespace rangeloom
