// Sorts out the nodes that a view need not read: those outside it, and those behind what it has drawn. Their
// points are counted here; hidden ones need no count, as they are the rest.
#pragma once

#include "gpu/index/DepthTiles.h"
#include "gpu/index/Footprint.h"
#include "gpu/index/IndexLevel.h"

namespace rangeloom {

struct Cull {
    IndexLevel level;
    NodeSet nodes;
    std::int64_t paddedPoints; // of the cloud
    ViewBatch views;
    DepthTiles tiles;
    WorkList kept;
    // If it is given, this takes the nodes that are neither hidden nor in front of everything near them.
    WorkList deferred;
    int tune;
};

// Calls `test(row, column)` for the cells of 2^bits pixels a side under a footprint. True if all pass.
template <class Test>
RL_HOST_DEVICE bool allCells(const Footprint& covered, int bits, int columns, const Test& test)
{
    const int left = covered.left >> bits;
    const int end = (covered.right >> bits) + (covered.left > covered.right ? columns : 0);
    for (int row = covered.top >> bits; row <= covered.bottom >> bits; ++row) {
        bool all = true; // a row's loads do not wait for each other
        for (int column = left; column <= end; ++column)
            all &= test(row, column < columns ? column : column - columns);
        if (!all)
            return false;
    }
    return true;
}

RL_HOST_DEVICE int pixelsUnder(const Footprint& covered, int width)
{
    return (covered.bottom - covered.top + 1) *
           (covered.right - covered.left + 1 + (covered.left > covered.right ? width : 0));
}

RL_HOST_DEVICE bool isHidden(const Footprint& covered, const DepthTiles& tiles, int view, int tune)
{
    const int mostPixels = tune & 255, mostTiles = tune >> 8 & 255;
    const int pixels = pixelsUnder(covered, tiles.width);
    const auto isBehind = [&](const auto& grid) {
        return allCells(covered, grid.sideBits, grid.columns, [&](int row, int column) {
            return grid.rowOf(view, row)[column].farthest < covered.depth;
        });
    };
    if (pixels > mostTiles << (2 * tiles.fine.sideBits))
        return pixels <= mostTiles << (2 * tiles.coarse.sideBits) && isBehind(tiles.coarse);
    if (isBehind(tiles.fine))
        return true;
    const Key* keys = tiles.images.keysOf(view);
    return pixels <= mostPixels && allCells(covered, 0, tiles.width, [&](int row, int column) {
               return depthOf(keys[row * tiles.width + column]) < covered.depth;
           });
}

// A guess, from the middle of the footprint.
RL_HOST_DEVICE bool isInFront(const Footprint& covered, const DepthTiles& tiles, int view, int tune)
{
    const int row = (covered.top + covered.bottom) / 2,
              column = covered.left > covered.right ? 0 : (covered.left + covered.right) / 2;
    const int how = tune >> 16;
    return covered.depth <= (how == 0   ? tiles.fine.rowOf(view, row >> 2)[column >> 2].nearest()
                             : how == 1 ? tiles.coarse.rowOf(view, row >> 4)[column >> 4].nearest()
                                        : depthOf(tiles.images.keysOf(view)[row * tiles.width + column]));
}

template <class System>
RL_DEVICE void countSkipped(const Cull& stage, std::uint32_t entry, int invalid, Reach reach, int worker)
{
    const int node = NodeSet::nodeOf(entry);
    const std::int64_t span = std::int64_t(stage.level.stride()) * leafPoints;
    const auto points = std::uint32_t(lesser(span, stage.paddedPoints - node * span));
    Counters& slot = System::slotOf(stage.tiles.images.accumulateCounters(NodeSet::viewOf(entry)), worker);
    if (reach == Reach::Outside)
        System::countPerImage(slot.outside, points - invalid);
    if (invalid != 0)
        System::atomicAdd(&slot.invalid, std::uint32_t(invalid));
}

// The boxes that a worker takes at a time, laid out so that the CPU's loop over them is vectorised.
template <int Lanes>
struct BoxLanes {
    std::uint32_t entries[Lanes];
    float corners[6][Lanes];
    int invalid[Lanes];
    Reach reach[Lanes];
    int edges[4][Lanes];
    std::uint32_t depths[Lanes];

    RL_HOST_DEVICE void load(int lane, std::uint32_t entry, const BlockBox& box)
    {
        entries[lane] = entry;
        corners[0][lane] = box.low.x, corners[1][lane] = box.low.y, corners[2][lane] = box.low.z;
        corners[3][lane] = box.high.x, corners[4][lane] = box.high.y, corners[5][lane] = box.high.z;
        invalid[lane] = box.invalid;
    }

    template <ProjectionKind Kind>
    RL_HOST_DEVICE void cover(const SensorFrame& frame, const Projection& projection)
    {
        for (int lane = 0; lane < Lanes; ++lane) {
            const Footprint covered =
                footprintOf<Kind>({{corners[0][lane], corners[1][lane], corners[2][lane]},
                                   {corners[3][lane], corners[4][lane], corners[5][lane]},
                                   0},
                                  frame, projection);
            reach[lane] = covered.reach, depths[lane] = covered.depth;
            edges[0][lane] = covered.top, edges[1][lane] = covered.bottom;
            edges[2][lane] = covered.left, edges[3][lane] = covered.right;
        }
    }

    RL_HOST_DEVICE Footprint operator[](int lane) const
    {
        return {reach[lane], edges[0][lane], edges[1][lane], edges[2][lane], edges[3][lane], depths[lane]};
    }
};

template <ProjectionKind Kind, class System>
void cull(System& system, const Cull& stage)
{
    constexpr int lanes = System::boxLanes, boxesPerTask = 1024;
    const NodeSet nodes = stage.nodes;
    const auto work = [stage] RL_DEVICE(BlockRange share) {
        const Projection projection = stage.views.projection; // a copy, which no store can change
        typename System::ListWriter kept{stage.kept}, deferred{stage.deferred};
        for (int first = share.first; first < share.end; first += share.step * lanes) {
            BoxLanes<lanes> boxes;
            for (int lane = 0; lane < lanes; ++lane) {
                const std::uint32_t entry = stage.nodes[lesser(first + lane, share.end - 1)];
                boxes.load(lane, entry,
                           stage.level.boxes[lesser(NodeSet::nodeOf(entry), stage.level.nodes - 1)]);
            }
            const int view = NodeSet::viewOf(boxes.entries[0]); // the CPU takes one view at a time
            boxes.template cover<Kind>(stage.views.frameOf(view), projection);
            for (int lane = 0; lane < lesser(int(lanes), share.end - first); ++lane) {
                const std::uint32_t entry = boxes.entries[lane];
                const Footprint covered = boxes[lane];
                if (NodeSet::nodeOf(entry) >= stage.level.nodes)
                    continue;
                const bool isInside = covered.reach == Reach::Inside;
                if (covered.reach == Reach::Outside ||
                    (isInside && isHidden(covered, stage.tiles, view, stage.tune)))
                    countSkipped<System>(stage, entry, boxes.invalid[lane], covered.reach, share.first);
                else if (stage.deferred.count && isInside &&
                         !isInFront(covered, stage.tiles, view, stage.tune))
                    deferred.add(entry);
                else
                    kept.add(entry);
            }
        }
        kept.flush();
        deferred.flush();
    };
    system.forEachShare(
        nodes.mostEntries(), boxesPerTask, [nodes] RL_DEVICE { return nodes.size(); }, work);
}

template <class System>
void execute(System& system, const Cull& stage)
{
    if (stage.views.projection.kind == ProjectionKind::Even)
        cull<ProjectionKind::Even>(system, stage);
    else if (stage.views.projection.kind == ProjectionKind::Beams)
        cull<ProjectionKind::Beams>(system, stage);
    else
        cull<ProjectionKind::Pinhole>(system, stage);
}

RL_STAGE(Cull);

} // namespace rangeloom
