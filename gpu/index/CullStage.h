// Sorts out the nodes that a view need not read: those outside it, and those behind what it has drawn. Their
// points are counted here.
#pragma once

#include "gpu/index/BoxLanes.h"
#include "gpu/index/DepthTiles.h"
#include "gpu/index/IndexLevel.h"

namespace rangeloom {

struct Cull {
    IndexLevel level;
    NodeSet nodes;
    ViewBatch views;
    DepthTiles tiles;
    WorkList kept;
    // If it is given, this takes the nodes that are neither hidden nor in front of everything near them.
    WorkList deferred;
};

// Calls `test(row, column)` for the cells of 2^bits pixels a side under a footprint. True if all pass.
template <class Test>
RL_HOST_DEVICE bool allCells(const Footprint& covered, int bits, int columns, const Test& test)
{
    const int left = covered.left >> bits;
    const int end = (covered.right >> bits) + (covered.left > covered.right ? columns : 0);
    const int bottom = covered.bottom >> bits;
    for (int row = covered.top >> bits; row <= bottom; row += 2) {
        for (int column = left; column <= end; column += 4) {
            bool all = true; // eight loads that do not wait for each other
            RL_UNROLL
            for (int k = 0; k < 8; ++k) {
                const int own = lesser(column + k % 4, end);
                all &= test(lesser(row + k / 4, bottom), own < columns ? own : own - columns);
            }
            if (!all)
                return false;
        }
    }
    return true;
}

RL_HOST_DEVICE int pixelsUnder(const Footprint& covered, int width)
{
    return (covered.bottom - covered.top + 1) *
           (covered.right - covered.left + 1 + (covered.left > covered.right ? width : 0));
}

RL_HOST_DEVICE bool isHidden(const Footprint& covered, const DepthTiles& tiles, int view)
{
    // A thread looks at no more than these; testing more costs more than it saves.
    constexpr int mostPixels = 32, mostTiles = 32;
    const int pixels = pixelsUnder(covered, tiles.width);
    const auto isBehind = [&](const auto& grid) {
        return allCells(covered, grid.sideBits, grid.columns,
                        [&](int row, int column) { return grid.rowOf(view, row)[column] < covered.depth; });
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

// A guess: whether the box is nearer than all that has been drawn at two pixels in its middle. One pixel
// would too often be a hole in the samples, and more would leave too much of the front for later.
RL_HOST_DEVICE bool isInFront(const Footprint& covered, const DepthTiles& tiles, int view)
{
    const int row = (covered.top + covered.bottom) / 2,
              column = covered.left > covered.right ? 0 : (covered.left + covered.right) / 2;
    const Key* keys = tiles.images.keysOf(view) + std::int64_t(row) * tiles.width;
    return covered.depth <= lesser(depthOf(keys[column]), depthOf(keys[lesser(column ^ 1, tiles.width - 1)]));
}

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
            for (int lane = 0; lane < lanes; ++lane) {
                const std::uint32_t entry = boxes.entries[lane];
                const Footprint covered = boxes[lane];
                if (first + lane >= share.end || NodeSet::nodeOf(entry) >= stage.level.nodes)
                    continue;
                const bool isInside = covered.reach == Reach::Inside;
                if (covered.reach == Reach::Outside || (isInside && isHidden(covered, stage.tiles, view)))
                    countSkipped<System>(
                        System::slotOf(stage.tiles.images.accumulateCounters(view), share.first),
                        stage.level.pointsUnder(NodeSet::nodeOf(entry)), boxes.invalid[lane], covered.reach);
                else if (stage.deferred.count && isInside && !isInFront(covered, stage.tiles, view))
                    deferred.add(entry);
                else
                    kept.add(stage.level.height == 0 ? boxes.markedEntry(lane) : entry);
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
