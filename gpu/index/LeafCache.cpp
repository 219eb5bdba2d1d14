#include "gpu/index/LeafCache.h"

#include "gpu/index/CacheLeavesStage.h"

namespace rangeloom {

LeafCache::LeafCache(Backend& backend, const SpatialIndex& index, std::int64_t bytes)
    : m_onHost(index.levels()[0].points), m_slots(backend), m_leaves(backend), m_lastUses(backend),
      m_missing(backend), m_hand(backend), m_points(backend)
{
    constexpr std::int64_t bytesPerSlot = 3 * sizeof(float) * leafPoints + 3 * sizeof(int);
    const int leaves = index.levels()[0].nodes;
    const std::int64_t slots = std::max<std::int64_t>(
        1, std::min<std::int64_t>(leaves, (bytes - leaves * std::int64_t(sizeof(int))) / bytesPerSlot));
    m_points.resize(3 * slots * leafPoints);
    m_slots.resizeFilled(leaves, 0xFF);
    m_leaves.resizeFilled(slots, 0xFF);
    m_lastUses.resizeFilled(slots, 0);
    m_hand.resizeFilled(1, 0);
    m_missing.resize(slots);
}

PointArrays LeafCache::points() const
{
    const std::int64_t room = m_points.size() / 3;
    return {m_points.data(), m_points.data() + room, m_points.data() + 2 * room, room};
}

void LeafCache::fetch(const NodeSet& leaves, std::uint32_t* zero)
{
    const CacheTables tables{m_slots.data(), m_leaves.data(), m_lastUses.data(),
                             m_hand.data(),  points(),        int(m_leaves.size())};
    backend().run(CacheLeaves{tables, leaves, m_onHost, m_now, {zero, m_missing.data()}});
}

} // namespace rangeloom
