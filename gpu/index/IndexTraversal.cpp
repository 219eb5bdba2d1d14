#include "gpu/index/IndexTraversal.h"

#include "gpu/index/CullStage.h"
#include "gpu/index/DepthTilesStage.h"
#include "gpu/index/DrawNodesStage.h"

namespace rangeloom {
namespace {

constexpr int listsPerLevel = 3, zerosPerCount = 32; // each count has a cache line to itself

int knob(const char* name, int usual)
{
    const char* value = getenv(name);
    return value ? atoi(value) : usual;
}

} // namespace

IndexTraversal::IndexTraversal(Backend& backend)
    : m_backend(&backend), m_zeros(backend), m_entries(backend), m_fineTiles(backend)
{
}

int IndexTraversal::mostViews(const Backend& backend, const SpatialIndex& index, const Projection& projection)
{
    constexpr int mostKeys = 1 << 22;   // 32 MiB, which stay in a GPU's cache
    constexpr int mostLeaves = 1 << 23; // whose lists take 100 MB
    if (!backend.isCuda() || index.hasLeavesOnHost())
        return 1;
    return std::clamp(
        std::min(mostKeys / projection.pixels(), mostLeaves / std::max(1, index.levels()[0].nodes)), 1,
        knob("VIEWS", NodeSet::mostViews));
}

void IndexTraversal::project(const IndexedViews& job)
{
    start(job);
    const int top = std::min(knob("TOP", 9), int(job.index.levels().size()) - 1);
    Nodes nodes = all(top);
    draw(nodes);
    if (knob("ALL", 0))
        return draw(all(0));
    summariseDepths();
    while (nodes.height > 1) {
        nodes = cull(knob("RETEST", 1) || nodes.set.kind == NodeSet::Kind::All ? childrenOf(cull(nodes))
                                                                               : childrenOf(nodes));
        draw(nodes);
        summariseDepths();
    }
    const Nodes leaves = knob("RETEST", 1)                      ? childrenOf(cull(nodes))
                         : nodes.set.kind == NodeSet::Kind::All ? all(0)
                                                                : childrenOf(nodes);
    if (!knob("DEFER", 1))
        return draw(cull(leaves));
    const Nodes behind = newList(0);
    draw(cull(leaves, &behind));
    summariseDepths();
    draw(cull(behind));
}

void IndexTraversal::start(const IndexedViews& job)
{
    m_job = &job;
    const Projection& projection = job.views.projection;
    const int views = job.target.images, levels = int(job.index.levels().size());
    m_tiles = {job.target, projection.width, projection.height, FineTiles::over(projection),
               CoarseTiles::over(projection)};
    m_tiles.fine.tiles = m_fineTiles.resize(std::int64_t(views) * m_tiles.fine.count());
    std::int64_t entries = 0;
    for (const IndexLevel& level : job.index.levels())
        entries += std::int64_t(listsPerLevel) * views * level.nodes;
    m_entries.resize(entries);
    const int zeros = levels * (2 * views * m_tiles.coarse.count() + 2 * listsPerLevel * zerosPerCount);
    m_backend->run(Clear{job.target, m_zeros.resize(zeros), zeros});
    m_zerosTaken = m_entriesTaken = 0;
    if (job.cache)
        job.cache->startProjection();
}

std::uint32_t* IndexTraversal::takeZeros(int count)
{
    return m_zeros.data() + std::exchange(m_zerosTaken, m_zerosTaken + count);
}

IndexTraversal::Nodes IndexTraversal::all(int height) const
{
    return {height, {NodeSet::Kind::All, {}, m_job->index.levels()[height].nodes, m_job->target.images}};
}

IndexTraversal::Nodes IndexTraversal::childrenOf(const Nodes& parents) const
{
    Nodes children = all(parents.height - 1);
    children.set.kind = NodeSet::Kind::ChildrenOfListed;
    children.set.list = parents.set.list;
    return children;
}

IndexTraversal::Nodes IndexTraversal::newList(int height)
{
    Nodes list = all(height);
    list.set.kind = NodeSet::Kind::Listed;
    list.set.list = {takeZeros(zerosPerCount), m_entries.data() + m_entriesTaken};
    m_entriesTaken += std::int64_t(list.set.nodes) * list.set.views;
    return list;
}

IndexTraversal::Nodes IndexTraversal::cull(const Nodes& nodes, const Nodes* deferred)
{
    const std::vector<IndexLevel>& levels = m_job->index.levels();
    const Nodes kept = newList(nodes.height);
    const int t0 = knob("TRACE", 0) ? m_backend->stamp() : 0;
    m_backend->run(Cull{levels[nodes.height], nodes.set, std::int64_t(levels[0].nodes) * leafPoints,
                        m_job->views, m_tiles, kept.set.list, deferred ? deferred->set.list : WorkList(),
                        knob("PX", 64) | knob("TILES", 32) << 8 | knob("FRONT", 0) << 16});
    if (knob("TRACE", 0)) {
        const double ms = m_backend->msBetween(t0, m_backend->stamp());
        std::uint32_t a = 0, b = 0;
        m_backend->download(&a, kept.set.list.count, 4);
        if (deferred)
            m_backend->download(&b, deferred->set.list.count, 4);
        printf(" c%d>%u+%u %.3f", nodes.height, a, b, ms);
    }
    return kept;
}

void IndexTraversal::draw(const Nodes& nodes)
{
    const int t0 = knob("TRACE", 0) ? m_backend->stamp() : 0;
    LeafCache* cache = nodes.height == 0 ? m_job->cache : nullptr;
    if (cache)
        cache->fetch(nodes.set, takeZeros(zerosPerCount));
    m_backend->run(DrawNodes{m_job->index.levels()[nodes.height], nodes.set, m_job->views, m_job->target,
                             m_job->index.points().order, cache ? cache->cached() : CachedLeaves(),
                             m_job->leftOut});
    if (knob("TRACE", 0))
        printf(" D%d %.3f", nodes.height, m_backend->msBetween(t0, m_backend->stamp()));
}

void IndexTraversal::summariseDepths()
{
    const int t0 = knob("TRACE", 0) ? m_backend->stamp() : 0;
    m_tiles.coarse.tiles =
        reinterpret_cast<TileDepths*>(takeZeros(2 * m_job->target.images * m_tiles.coarse.count()));
    m_backend->run(SummariseDepths{m_tiles});
    if (knob("TRACE", 0))
        printf(" s %.3f", m_backend->msBetween(t0, m_backend->stamp()));
}

} // namespace rangeloom
