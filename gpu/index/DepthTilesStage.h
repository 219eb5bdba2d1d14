// Fills the tiles of DepthTiles.h from the keys.
#pragma once

#include "gpu/index/DepthTiles.h"

namespace rangeloom {

// `tiles.coarse` is zeroed.
struct SummariseDepths {
    DepthTiles tiles;
};

template <class System>
RL_DEVICE void summariseTile(const DepthTiles& tiles, int tile)
{
    constexpr int side = FineTiles::side, finePerCoarse = CoarseTiles::side / side;
    const int column = tile % tiles.fine.columns, row = tile / tiles.fine.columns % tiles.fine.rows,
              image = tile / tiles.fine.count();
    const Key* keys = tiles.images.keysOf(image);
    std::uint32_t farthest = 0;
    RL_UNROLL
    for (int k = 0; k < side * side; ++k) {
        const int pixel = lesser(row * side + k / side, tiles.height - 1) * tiles.width +
                          lesser(column * side + k % side, tiles.width - 1);
        farthest = greater(farthest, depthOf(keys[pixel]));
    }
    tiles.fine.tiles[tile] = farthest;
    System::atomicMax(tiles.coarse.rowOf(image, row / finePerCoarse) + column / finePerCoarse, farthest);
}

template <class System>
void execute(System& system, const SummariseDepths& stage)
{
    constexpr int tilesPerTask = 2048;
    const int count = stage.tiles.images.images * stage.tiles.fine.count();
    const auto work = [stage] RL_DEVICE(BlockRange share) {
        for (int tile = share.first; tile < share.end; tile += share.step)
            summariseTile<System>(stage.tiles, tile);
    };
    system.forEachShare(
        count, tilesPerTask, [count] RL_DEVICE { return count; }, work);
}

RL_STAGE(SummariseDepths);

} // namespace rangeloom
