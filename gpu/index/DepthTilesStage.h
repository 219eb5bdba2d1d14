// Fills the tiles of DepthTiles.h from the keys.
#pragma once

#include "gpu/index/DepthTiles.h"

namespace rangeloom {

// `tiles.coarse` is zeroed.
struct SummariseDepths {
    DepthTiles tiles;
};

template <class System>
void execute(System& system, const SummariseDepths& stage)
{
    const DepthTiles tiles = stage.tiles;
    constexpr int tilesPerTask = 2048;
    const int count = tiles.images.images * tiles.fine.count();
    system.forEachShare(
        count, tilesPerTask, [count] RL_DEVICE { return count; },
        [tiles] RL_DEVICE(BlockRange share) {
            constexpr int side = FineTiles::side, finePerCoarse = CoarseTiles::side / side;
            for (int i = share.first; i < share.end; i += share.step) {
                const int column = i % tiles.fine.columns, row = i / tiles.fine.columns % tiles.fine.rows,
                          image = i / tiles.fine.count();
                const Key* keys = tiles.images.keysOf(image);
                TileDepths tile{};
                RL_UNROLL
                for (int k = 0; k < side * side; ++k) {
                    const std::uint32_t depth =
                        depthOf(keys[lesser(row * side + k / side, tiles.height - 1) * tiles.width +
                                     lesser(column * side + k % side, tiles.width - 1)]);
                    tile.include({~depth, depth});
                }
                tiles.fine.tiles[i] = tile;
                TileDepths& coarse = tiles.coarse.rowOf(image, row / finePerCoarse)[column / finePerCoarse];
                System::atomicMax(&coarse.nearestCode, tile.nearestCode);
                System::atomicMax(&coarse.farthest, tile.farthest);
            }
        });
}

RL_STAGE(SummariseDepths);

} // namespace rangeloom
