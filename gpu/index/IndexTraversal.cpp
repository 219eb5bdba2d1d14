#include "gpu/index/IndexTraversal.h"

#include "gpu/index/CullStage.h"
#include "gpu/index/DepthTilesStage.h"
#include "gpu/index/DrawNodesStage.h"
#include "gpu/index/cpu/NearestFirst.h"
#include "gpu/runtime/GpuBudget.h"

namespace rangeloom {
namespace {

constexpr int listsPerLevel = 3, zerosPerCount = 32; // each count has a cache line to itself

} // namespace

IndexTraversal::IndexTraversal(Backend& backend)
    : m_backend(&backend), m_zeros(backend), m_entries(backend), m_fineTiles(backend)
{
}

int IndexTraversal::mostViews(const Backend& backend, const SpatialIndex& index, const Projection& projection)
{
    constexpr std::int64_t mostKeyBytes = 32 << 20; // which stay in a GPU's cache
    constexpr std::int64_t mostBytes = 128 << 20, partsOfLimit = 32;
    if (!backend.isCuda() || index.hasLeavesOnHost())
        return 1;
    const std::int64_t keyBytes = projection.pixels() * std::int64_t(sizeof(Key)),
                       listBytes =
                           index.levels()[0].nodes * std::int64_t(listsPerLevel * sizeof(std::uint32_t));
    const std::int64_t affordable = std::min(mostBytes, gpuBudget::limitBytes() / partsOfLimit);
    return int(std::clamp<std::int64_t>(
        std::min(mostKeyBytes / keyBytes, affordable / (keyBytes + listBytes)), 1, NodeSet::mostViews));
}

void IndexTraversal::project(const IndexedViews& job)
{
    start(job);
    const bool isNearestFirst = !m_backend->isCuda() && !job.cache;
    const Nodes first = all(firstHeight(isNearestFirst));
    if (!isNearestFirst)
        return drawLeavesInRounds(drawSamples(first, 1));
    drawNearestFirst(drawing(cull(childrenOf(cull(drawSamples(first, 2))))), job.index.levels()[0]);
}

// A GPU draws a few million samples in less time than it takes to start the kernels of one more level.
int IndexTraversal::firstHeight(bool isNearestFirst) const
{
    constexpr int nodesForOneView = 32768, nodesForEachOfMany = 4096;
    const std::vector<IndexLevel>& levels = m_job->index.levels();
    const int most = std::max(nodesForOneView / m_job->target.images, nodesForEachOfMany);
    int height = int(levels.size()) - 1;
    while (!isNearestFirst && height > 1 && levels[height - 1].nodes <= most)
        --height;
    return height;
}

// Returns the nodes of the last level whose samples were drawn.
IndexTraversal::Nodes IndexTraversal::drawSamples(Nodes nodes, int lastHeight)
{
    for (;; nodes = cull(childrenOf(cull(nodes)))) {
        draw(nodes);
        summariseDepths();
        if (nodes.height == lastHeight)
            return nodes;
    }
}

void IndexTraversal::drawLeavesInRounds(const Nodes& parents)
{
    // What more kernels would save of so few does not pay for starting them.
    constexpr int fewLeaves = 100'000;
    const Nodes leaves = all(0);
    if (parents.set.kind == NodeSet::Kind::All && leaves.set.size() <= fewLeaves && !m_job->cache)
        return draw(cull(leaves));
    const Nodes behind = newList(0);
    draw(cull(childrenOf(cull(parents)), &behind));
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
    const int zeros = levels * (views * m_tiles.coarse.count() + 2 * listsPerLevel * zerosPerCount);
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
    const Nodes kept = newList(nodes.height);
    m_backend->run(Cull{m_job->index.levels()[nodes.height], nodes.set, m_job->views, m_tiles, kept.set.list,
                        deferred ? deferred->set.list : WorkList()});
    return kept;
}

DrawNodes IndexTraversal::drawing(const Nodes& nodes) const
{
    return {m_job->index.levels()[nodes.height], nodes.set, m_job->views,  m_job->target,
            m_job->index.points().order,         {},        m_job->leftOut};
}

void IndexTraversal::draw(const Nodes& nodes)
{
    DrawNodes stage = drawing(nodes);
    if (LeafCache* cache = m_job->cache; cache && nodes.height == 0) {
        cache->fetch(nodes.set, takeZeros(zerosPerCount));
        stage.cached = cache->cached();
    }
    m_backend->run(stage);
}

void IndexTraversal::summariseDepths()
{
    m_tiles.coarse.tiles = takeZeros(m_job->target.images * m_tiles.coarse.count());
    m_backend->run(SummariseDepths{m_tiles});
}

} // namespace rangeloom
