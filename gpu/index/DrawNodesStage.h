// Projects the points of some nodes of an index: all of a leaf's, which are counted, or a higher node's
// sample. A sample's points are the cloud's own, so offering them again with their leaf changes nothing.
#pragma once

#include "gpu/index/IndexLevel.h"
#include "gpu/projection/ClearStage.h"
#include "gpu/projection/Projection.h"
#include "gpu/spatial/HeldPoints.h"

namespace rangeloom {

struct DrawNodes {
    IndexLevel level;
    NodeSet nodes; // all or listed
    ViewBatch views;
    KeyImages target;
    PointOrder order;
    CachedLeaves cached;
    PointRange leftOut; // these are counted like any others, but win no pixel
};

template <ProjectionKind Kind, ColumnRule Rule, class System>
RL_DEVICE void drawNode(const DrawNodes& stage, std::uint32_t entry, int worker)
{
    constexpr int lanes = System::stepLanes;
    const int node = NodeSet::nodeOf(entry), view = NodeSet::viewOf(entry);
    const int inNode = worker % (leafPoints / lanes) * lanes;
    const std::uint32_t first = std::uint32_t(node) * leafPoints + inNode;
    const int slot = stage.cached.slots ? stage.cached.slots[node] : -1;
    const auto points = System::loadLeaf(slot < 0 ? stage.level.points : stage.cached.points,
                                         slot < 0 ? first : std::uint32_t(slot) * leafPoints + inNode);
    Projection projection = stage.views.projection;
    projection.frame = stage.views.frameOf(view);
    int pixels[lanes];
    float squared[lanes];
    typename System::StepCount outside = 0, invalid = 0;
    RL_UNROLL
    for (int lane = 0; lane < lanes; ++lane) {
        const Hit hit = locate<Kind, Rule>(projection, points[lane]);
        pixels[lane] = hit.pixel;
        squared[lane] = hit.squaredRange;
        outside += hit.pixel == outsidePixel;
        invalid += hit.pixel == invalidPixel;
    }
    const std::uint32_t stride = stage.level.stride();
    System::keepLeastInOrder(stage.target.keysOf(view), pixels, squared, first * stride, stride, stage.order,
                             stage.leftOut);
    if (stage.level.height == 0)
        System::countMissed(stage.target.accumulateCounters(view)[node % counterSlots], outside, invalid);
}

template <ProjectionKind Kind, ColumnRule Rule = ColumnRule::Edges, class System>
void drawNodes(System& system, const DrawNodes& stage)
{
    constexpr int team = leafPoints / System::stepLanes, nodesPerTask = 128;
    const NodeSet nodes = stage.nodes;
    const auto work = [stage] RL_DEVICE(BlockRange share) {
        if (share.first == 0)
            System::atomicAdd(&stage.target.counters->pointsRead,
                              std::uint32_t(stage.nodes.size()) * leafPoints);
        const int last = (share.end - 1) / team;
        std::uint32_t next = stage.nodes[share.first / team];
        for (int i = share.first; i < share.end; i += share.step) {
            const std::uint32_t entry = next;
            next = stage.nodes[lesser((i + share.step) / team, last)];
            System::prefetchLeaf(stage.level.points, std::uint32_t(NodeSet::nodeOf(next)) * leafPoints);
            drawNode<Kind, Rule, System>(stage, entry, i);
        }
    };
    system.forEachShare(
        nodes.mostEntries() * team, nodesPerTask, [nodes] RL_DEVICE { return nodes.size() * team; }, work);
}

template <class System>
void execute(System& system, const DrawNodes& stage)
{
    const Projection& projection = stage.views.projection;
    if (projection.kind == ProjectionKind::Pinhole)
        drawNodes<ProjectionKind::Pinhole>(system, stage);
    else if (projection.phases)
        drawNodes<ProjectionKind::Beams, ColumnRule::EdgesAndPhases>(system, stage);
    else if (projection.kind == ProjectionKind::Beams)
        drawNodes<ProjectionKind::Beams>(system, stage);
    else
        drawNodes<ProjectionKind::Even>(system, stage);
}

RL_STAGE(DrawNodes);

} // namespace rangeloom
