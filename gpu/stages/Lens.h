// The projection: from a point to a pixel and a squared range. In the sensor's frame, with
// a = atan2(y, x) and e = atan2(z, hypot(x, y)):
//
//   column = min(floor(W * (1 - a / pi) / 2), W - 1)
//   row    = floor(H * (up - e) / (up - down))          for even rows
#pragma once

#include "gpu/stages/Types.h"

namespace rl {

enum class LensKind {
    Even,    // evenly spaced rows
    Beams,   // the nearest beam of a table
    Rings,   // each point's row is given
    Pinhole, // the 3D view
};

// Finds the nearest beam without a search. With t = z / rho and v = 1 / rho, a beam is the straight
// line t = slope + offset * v, and so is the edge between two rows. A grid over (t, v), finer than the
// rows, names the one edge that can cross each of its cells.
struct BeamGrid {
    static constexpr int cellFloats = 4; // the edge's slope and offset, the row below it, and padding
    static constexpr float nearestV = 2;

    const float* cells;
    float shear; // the mean offset: t - shear * v varies less with v than t does
    float firstT, cellsPerT, cellsPerV;
    int columns, rows;

    // From -1, above the view, to the height, below it.
    RL_SHARED float rowAt(float t, float v) const
    {
        const float i = lesser(greater(0.f, (fmaf(-shear, v, t) - firstT) * cellsPerT), float(columns - 1));
        const float j = lesser(greater(0.f, v * cellsPerV), float(rows - 1));
        const int cell = cellFloats * (int(j) * columns + int(i));
#ifdef __CUDA_ARCH__
        const float4 edge = __ldg(reinterpret_cast<const float4*>(cells + cell));
#else
        const Vec3 edge{cells[cell], cells[cell + 1], cells[cell + 2]};
#endif
        return edge.z - (t > fmaf(edge.y, v, edge.x) ? 1.f : 0.f);
    }
};

struct Lens {
    LensKind kind;
    SensorFrame frame;
    int width, height;
    float minSquared, maxSquared; // a point counts when its squared range lies strictly between them
    float up;                     // in half turns
    float rowsPerHalfTurn;
    float keepUp, keepDown; // what is not outside: in half turns for even rows, in rows for beams
    BeamGrid beams;
    const std::uint16_t* rings; // padded to whole blocks
    float focalPx;

    RL_SHARED int pixels() const { return width * height; }
};

constexpr int outsidePixel = -1;
constexpr int invalidPixel = -2;
constexpr float atSensorSquared = 1e-18f;

struct Hit {
    int pixel;
    float squaredRange;
};

struct Angles {
    float azimuth, elevation; // in half turns
};

RL_SHARED Angles anglesOf(Vec3 p)
{
    const Bearing across(p.y, p.x), upward(p.z, sqrtf(fmaf(p.x, p.x, p.y * p.y)));
    const float inverse = 1 / (across.larger * upward.larger);
    return {across.halfTurns(inverse * upward.larger), upward.forwardHalfTurns(inverse * across.larger)};
}

RL_SHARED float squaredRangeOf(Vec3 p)
{
    return fmaf(p.z, p.z, fmaf(p.x, p.x, p.y * p.y));
}

// The floor of a value held within [0, size - 1]; NaN gives 0.
RL_SHARED int clampedFloor(float value, int size)
{
#ifdef __CUDA_ARCH__
    return int(min(__float2uint_rz(value), unsigned(size - 1))); // the conversion saturates at 0
#else
    return int(lesser(greater(0.f, value), float(size - 1)));
#endif
}

// Free of branches, so that the CPU can vectorise a loop over it.
template <LensKind Kind>
RL_SHARED Hit locate(const Lens& lens, Vec3 point, std::int64_t index)
{
    const Vec3 p = lens.frame(point);
    const float squared = squaredRangeOf(p);
    const float halfWidth = 0.5f * float(lens.width);
    float row, column;
    bool seen = (squared > lens.minSquared) & (squared < lens.maxSquared);
    if constexpr (Kind == LensKind::Even) {
        const Angles angles = anglesOf(p);
        column = fmaf(-angles.azimuth, halfWidth, halfWidth);
        row = (lens.up - angles.elevation) * lens.rowsPerHalfTurn;
        seen &= (angles.elevation <= lens.keepUp) & (angles.elevation >= lens.keepDown);
    } else if constexpr (Kind == LensKind::Beams) {
        const Bearing across(p.y, p.x);
        const float rho = greater(sqrtf(fmaf(p.x, p.x, p.y * p.y)), 1e-15f);
        const float inverse = 1 / (across.larger * rho), v = inverse * across.larger;
        column = fmaf(-across.halfTurns(inverse * rho), halfWidth, halfWidth);
        row = lens.beams.rowAt(p.z * v, v);
        seen &= (row >= lens.keepUp) & (row <= lens.keepDown);
    } else if constexpr (Kind == LensKind::Rings) {
        column = fmaf(-Bearing(p.y, p.x).halfTurns(), halfWidth, halfWidth);
        row = float(lens.rings[index]);
    } else {
        const float scale = lens.focalPx * (1 / p.x);
        column = fmaf(-p.y, scale, halfWidth);
        row = fmaf(-p.z, scale, 0.5f * float(lens.height));
        seen &= (p.x > 0) & (column >= 0) & (column < float(lens.width)) & (row >= 0) &
                (row < float(lens.height));
    }
    const int pixel = clampedFloor(row, lens.height) * lens.width + clampedFloor(column, lens.width);
    const int missed = squared > atSensorSquared ? outsidePixel : invalidPixel;
    return {seen ? pixel : missed, squared};
}

// For a sensor's lens, in stages where a branch for each point does not matter.
RL_SHARED Hit locateAny(const Lens& lens, Vec3 point, std::int64_t index)
{
    if (lens.kind == LensKind::Even)
        return locate<LensKind::Even>(lens, point, index);
    if (lens.kind == LensKind::Beams)
        return locate<LensKind::Beams>(lens, point, index);
    return locate<LensKind::Rings>(lens, point, index);
}

} // namespace rl
