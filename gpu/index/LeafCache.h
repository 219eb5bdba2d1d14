// The device's copies of the leaves that views have read lately, for an index whose leaves are on the host.
#pragma once

#include "gpu/index/SpatialIndex.h"

namespace rangeloom {

class LeafCache {
public:
    // Takes about that much of the backend's memory, or less if that holds every leaf.
    LeafCache(Backend& backend, const SpatialIndex& index, std::int64_t bytes);

    Backend& backend() const { return m_slots.backend(); }
    CachedLeaves cached() const { return {m_slots.data(), points()}; }

    void startProjection() { m_now = std::max(m_now + 1, 1U); }
    // Queues the fetching of those leaves. `zero` is a zeroed counter in the backend's memory.
    void fetch(const NodeSet& leaves, std::uint32_t* zero);

private:
    PointArrays points() const;

    PointArrays m_onHost;
    DeviceArray<int> m_slots, m_leaves;
    DeviceArray<std::uint32_t> m_lastUses, m_missing;
    DeviceArray<unsigned long long> m_hand;
    DeviceArray<float> m_points;
    std::uint32_t m_now = 0;
};

} // namespace rangeloom
