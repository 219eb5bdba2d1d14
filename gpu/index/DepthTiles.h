// A coarse summary of the images so far, against which boxes are tested: the greatest depthOf() in
// each tile of 4 × 4 pixels, and in each of 16 × 16. C++17, for nvcc.
#pragma once

#include "gpu/projection/ClearStage.h"
#include "gpu/projection/Projection.h"

namespace rangeloom {

template <int SideBits>
struct TileGrid {
    static constexpr int sideBits = SideBits, side = 1 << SideBits;

    std::uint32_t* tiles; // image after image
    int columns, rows;

    static TileGrid over(const Projection& projection)
    {
        return {nullptr, (projection.width + side - 1) / side, (projection.height + side - 1) / side};
    }
    RL_HOST_DEVICE int count() const { return columns * rows; }
    RL_HOST_DEVICE std::uint32_t* rowOf(int image, int row) const
    {
        return tiles + std::ptrdiff_t(image * rows + row) * columns;
    }
};

using FineTiles = TileGrid<2>;
using CoarseTiles = TileGrid<4>;

struct DepthTiles {
    KeyImages images;
    int width, height;
    FineTiles fine;
    CoarseTiles coarse;
};

} // namespace rangeloom
