// Finds a point's nearest beam without a search. C++17, for nvcc.
//
// With rho = hypot(x, y), t = z / rho and v = 1 / rho, a beam is the straight line t = slope + offset * v,
// and so is the edge between two rows. A grid over (t, v), finer than the rows, stores the one edge that can
// cross each cell. A point looks up its cell, and tests which side of that edge it is on.
#pragma once

#include "core/Portable.h"
#include "core/Vec3.h"

namespace rangeloom {

// Both included; -1 is above the view, and the number of rows below it.
struct RowSpan {
    int top, bottom;
};

struct BeamGrid {
    static constexpr int cellFloats = 4; // the edge's slope and offset, and the rows below and above it
    static constexpr float nearestV = 2; // the grid reaches in to half a metre from the axis

    const float* cells;
    float shear; // the mean offset: t - shear * v varies less with v than t does
    float firstT, cellsPerT, cellsPerV;
    int columns, rows;

    // A finer table over the same plane, with `spanMargin` more cells on either side. It holds the topmost
    // row that a point in an entry or below it can get, and the lowest of one in it or above it.
    static constexpr int spanMargin = 2;
    const RowSpan* spans;
    int spansPerCell; // along t

    RL_HOST_DEVICE int spanColumns() const { return (columns + 2 * spanMargin) * spansPerCell; }

    // -1 above the view, and the number of rows below it.
    RL_HOST_DEVICE float rowAt(float t, float v) const
    {
        const float i = lesser(greater(0.f, (fmaf(-shear, v, t) - firstT) * cellsPerT), float(columns - 1));
        const float j = lesser(greater(0.f, v * cellsPerV), float(rows - 1));
        const int cell = cellFloats * (int(j) * columns + int(i));
#ifdef __CUDA_ARCH__
        const float4 edge = __ldg(reinterpret_cast<const float4*>(cells + cell));
#else
        const struct {
            float x, y, z, w;
        } edge{cells[cell], cells[cell + 1], cells[cell + 2], cells[cell + 3]};
#endif
        return t > fmaf(edge.y, v, edge.x) ? edge.w : edge.z;
    }

    // Holds rowAt() of every t and v between the bounds.
    RL_HOST_DEVICE RowSpan rowsWithin(float leastT, float mostT, float leastV, float mostV) const
    {
        const int width = spanColumns();
        const auto columnOf = [&](float sheared) {
            return int(
                lesser(greater(0.f, ((sheared - firstT) * cellsPerT + spanMargin) * float(spansPerCell)),
                       float(width - 1)));
        };
        const auto rowOf = [&](float v) { return int(lesser(greater(0.f, v * cellsPerV), float(rows - 1))); };
        const int low = columnOf(leastT - greater(shear * leastV, shear * mostV)),
                  high = columnOf(mostT - lesser(shear * leastV, shear * mostV));
        const int first = rowOf(leastV), last = rowOf(mostV), middle = (first + last) / 2;
        const int top = lesser(lesser(spans[first * width + high].top, spans[middle * width + high].top),
                               spans[last * width + high].top);
        const int bottom =
            greater(greater(spans[first * width + low].bottom, spans[middle * width + low].bottom),
                    spans[last * width + low].bottom);
        const bool isCovered = (last - first <= 2) & (mostV < nearestV);
        return {isCovered ? top : -1, isCovered ? bottom : INT32_MAX};
    }
};

} // namespace rangeloom
