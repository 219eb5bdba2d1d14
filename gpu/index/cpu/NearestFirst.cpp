#include "gpu/runtime/CpuSystem.h" // first, as it defines RL_STAGE

#include "gpu/index/BoxLanes.h"
#include "gpu/index/cpu/NearestFirst.h"

#include <atomic>

namespace rangeloom {
namespace {

// `depth << 32 | number`, so that sorting puts the nearest first.
using Ranked = Key;

// Other threads may be lowering the keys. A stale one is only ever too far, which can cost a read but never
// lose a point.
bool isBehindPixels(const Footprint& covered, const Key* keys, int width)
{
    const auto isBehind = [&](const Key* row, int left, int right) {
        Key behind = ~Key(0); // stays negative for as long as every difference is
        for (int column = left; column <= right; ++column)
            behind &= Key(depthOf(CpuSystem::atomicLoad(row + column))) - covered.depth;
        return behind >> 63 != 0;
    };
    const bool wraps = covered.left > covered.right;
    for (int row = covered.top; row <= covered.bottom; ++row) {
        const Key* own = keys + std::int64_t(row) * width;
        if (!isBehind(own, covered.left, wraps ? width - 1 : covered.right) ||
            (wraps && !isBehind(own, 0, covered.right)))
            return false;
    }
    return true;
}

void prefetchLeaf(const PointArrays& points, std::size_t first)
{
    constexpr int cacheLine = 16;
    for (const float* axis : {points.x, points.y, points.z}) {
        for (int lane = 0; lane < leafPoints; lane += cacheLine)
            prefetchLine(axis + first + lane);
    }
}

// One thread's share of the work.
template <ProjectionKind Kind, ColumnRule Rule>
class NearestFirstWorker {
public:
    NearestFirstWorker(const DrawNodes& leaves, const IndexLevel& parents, int worker)
        : m_leaves(leaves), m_parents(parents), m_slot(CpuSystem::slotOf(leaves.target.counters, worker))
    {
    }

    void visit(int parent)
    {
        const Projection& projection = m_leaves.views.projection;
        const BlockBox& box = m_parents.boxes[parent];
        if (skips(m_parents, parent, box.invalid, footprintOf<Kind>(box, projection.frame, projection)))
            return;
        const int first = parent * fanOut, count = std::min(fanOut, m_leaves.level.nodes - first);
        BoxLanes<fanOut> boxes;
        for (int lane = 0; lane < fanOut; ++lane)
            boxes.load(lane, NodeSet::entryOf(first + lane, 0),
                       m_leaves.level.boxes[first + std::min(lane, count - 1)]);
        boxes.template cover<Kind>(projection.frame, projection);

        std::array<Ranked, fanOut> candidates;
        int found = 0;
        for (int lane = 0; lane < count; ++lane) {
            if (!skips(m_leaves.level, first + lane, boxes.invalid[lane], boxes[lane]))
                candidates[found++] = Ranked(boxes.depths[lane]) << 32 | lane;
        }
        std::sort(candidates.begin(), candidates.begin() + found);
        const auto prefetch = [&](int i) {
            if (i < found)
                prefetchLeaf(m_leaves.level.points, std::size_t(first + indexOf(candidates[i])) * leafPoints);
        };
        prefetch(0);
        prefetch(1);
        for (int i = 0; i < found; ++i) {
            const int lane = indexOf(candidates[i]);
            prefetch(i + 2);
            if (i == 0 || !skips(m_leaves.level, first + lane, boxes.invalid[lane], boxes[lane])) {
                drawNode<Kind, Rule, CpuSystem>(m_leaves, boxes.markedEntry(lane), 0);
                m_pointsRead += leafPoints;
            }
        }
    }

    void finish() { CpuSystem::atomicAdd(&m_slot.pointsRead, m_pointsRead); }

private:
    bool skips(const IndexLevel& level, int node, int invalid, const Footprint& covered)
    {
        if (covered.reach == Reach::Unknown ||
            (covered.reach == Reach::Inside &&
             !isBehindPixels(covered, m_leaves.target.keys, m_leaves.views.projection.width)))
            return false;
        countSkipped<CpuSystem>(m_slot, level.pointsUnder(node), invalid, covered.reach);
        return true;
    }

    DrawNodes m_leaves;
    IndexLevel m_parents;
    Counters& m_slot;
    std::uint32_t m_pointsRead = 0;
};

} // namespace

void drawNearestFirst(const DrawNodes& parents, const IndexLevel& leafLevel)
{
    DrawNodes leaves = parents;
    leaves.level = leafLevel;
    std::vector<Ranked> ranked(parents.nodes.size());
    for (int i = 0; i < std::ssize(ranked); ++i) {
        const int node = NodeSet::nodeOf(parents.nodes[i]);
        const BlockBox& box = parents.level.boxes[node];
        ranked[i] = makeKey(
            squaredRangeOf((box.low + box.high) * 0.5f - leaves.views.projection.frame.position), node);
    }
    std::sort(ranked.begin(), ranked.end());

    constexpr int parentsPerThread = 16; // fewer are not worth starting one for
    std::atomic<std::size_t> next = 0;
    withKindOf(leaves.views.projection, [&](auto kind, auto rule) {
        CpuSystem().forEachWorker(
            std::min(threadCount(), int(ranked.size()) / parentsPerThread + 1), [&](int thread) {
                NearestFirstWorker<kind.value, rule.value> worker(leaves, parents.level, thread);
                for (std::size_t i = 0; (i = next++) < ranked.size();)
                    worker.visit(indexOf(ranked[i]));
                worker.finish();
            });
    });
}

} // namespace rangeloom
