// Projects the points of a node of an index: all of a leaf's, which are counted, or a higher node's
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

// For points that are all in view, the tests and the counts are left out.
enum class NodePoints { Any, AllInView };

template <ProjectionKind Kind, ColumnRule Rule, NodePoints Known, class System, class Loaded>
RL_DEVICE void locateInNode(const Projection& projection, const Loaded& points, int* pixels, float* squared,
                            Counters* missed)
{
    typename System::StepCount outside = 0, invalid = 0;
    RL_UNROLL
    for (int lane = 0; lane < System::stepLanes; ++lane) {
        Place place = placeOf<Kind, Rule>(projection, points[lane], 0);
        place.missed = Known == NodePoints::AllInView ? 0 : place.missed;
        const int hasNoPixel = place.missed >> 31; // all bits, or none
        pixels[lane] = hitAt(projection, place).pixel & ~hasNoPixel;
        squared[lane] = bitCast<float>(bitCast<std::int32_t>(place.squaredRange) | hasNoPixel);
        outside += place.missed == outsidePixel;
        invalid += place.missed == invalidPixel;
    }
    if (missed)
        System::countMissed(*missed, outside, invalid);
}

template <ProjectionKind Kind, ColumnRule Rule, class System>
RL_DEVICE void drawNode(const DrawNodes& stage, std::uint32_t entry, int worker)
{
    constexpr int lanes = System::stepLanes;
    const int node = NodeSet::nodeOf(entry), view = NodeSet::viewOf(entry);
    const std::uint32_t inNode = unsigned(worker) % System::leafTeam;
    const std::uint32_t first = std::uint32_t(node) * leafPoints + inNode;
    const int slot = stage.cached.slotOfLeaf ? stage.cached.slotOfLeaf[node] : -1;
    const auto points = System::loadLeaf(slot < 0 ? stage.level.points : stage.cached.points,
                                         slot < 0 ? first : std::uint32_t(slot) * leafPoints + inNode);
    Projection projection = stage.views.projection;
    projection.frame = stage.views.frameOf(view);
    int pixels[lanes];
    float squared[lanes];
    Counters* missed =
        stage.level.height == 0 ? stage.target.accumulateCounters(view) + node % counterSlots : nullptr;
    if (entry & NodeSet::allInView)
        locateInNode<Kind, Rule, NodePoints::AllInView, System>(projection, points, pixels, squared, nullptr);
    else
        locateInNode<Kind, Rule, NodePoints::Any, System>(projection, points, pixels, squared, missed);
    const std::uint32_t stride = stage.level.stride();
    System::keepLeastInOrder(stage.target.keysOf(view), pixels, squared, first * stride,
                             stride * System::leafTeam, stage.order, stage.leftOut);
}

// Calls `work(kind, rule)` with the projection's own, as integral constants.
template <class Work>
void withKindOf(const Projection& projection, const Work& work)
{
    using Kind = ProjectionKind;
    constexpr std::integral_constant<ColumnRule, ColumnRule::Edges> edges;
    if (projection.kind == Kind::Pinhole)
        work(std::integral_constant<Kind, Kind::Pinhole>(), edges);
    else if (projection.kind == Kind::Even && projection.columns.isUsualTurn())
        work(std::integral_constant<Kind, Kind::Even>(),
             std::integral_constant<ColumnRule, ColumnRule::UsualTurn>());
    else if (projection.kind == Kind::Even)
        work(std::integral_constant<Kind, Kind::Even>(), edges);
    else if (projection.phases)
        work(std::integral_constant<Kind, Kind::Beams>(),
             std::integral_constant<ColumnRule, ColumnRule::EdgesAndPhases>());
    else
        work(std::integral_constant<Kind, Kind::Beams>(), edges);
}

} // namespace rangeloom
