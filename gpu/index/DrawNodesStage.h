// Runs drawNode() for a set of nodes.
#pragma once

#include "gpu/index/DrawNode.h"

namespace rangeloom {

template <ProjectionKind Kind, ColumnRule Rule, class System>
void drawNodes(System& system, const DrawNodes& stage)
{
    constexpr int team = System::leafTeam, nodesPerTask = 128;
    const NodeSet nodes = stage.nodes;
    const auto work = [stage] RL_DEVICE(BlockRange share) {
        if (share.first == 0)
            System::atomicAdd(&stage.target.counters->pointsRead,
                              std::uint32_t(stage.nodes.size()) * leafPoints);
        const auto last = unsigned(share.end - 1) / team;
        std::uint32_t next = stage.nodes[int(unsigned(share.first) / team)];
        for (int i = share.first; i < share.end; i += share.step) {
            const std::uint32_t entry = next; // each is loaded one turn ahead
            next = stage.nodes[int(lesser(unsigned(i + share.step) / team, last))];
            drawNode<Kind, Rule, System>(stage, entry, i);
        }
    };
    system.forEachShare(
        nodes.mostEntries() * team, nodesPerTask, [nodes] RL_DEVICE { return nodes.size() * team; }, work);
}

template <class System>
void execute(System& system, const DrawNodes& stage)
{
    withKindOf(stage.views.projection,
               [&](auto kind, auto rule) { drawNodes<kind.value, rule.value>(system, stage); });
}

RL_STAGE(DrawNodes);

} // namespace rangeloom
