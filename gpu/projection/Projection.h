// The projection of one point, for every kind of image. ReferenceStage.h shows it plainly; this is the form
// that the tuned kernels use. In the sensor's frame, with a = atan2(y, x) and e = atan2(z, hypot(x, y)):
//
//   column = min(floor(W * (1 - a / pi) / 2), W - 1)
//   row    = floor(H * (up - e) / (up - down))          for even rows
//
// Angles are in half turns (a / pi). C++17, for nvcc.
#pragma once

#include "gpu/projection/BeamGrid.h"
#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

enum class ProjectionKind {
    Even,    // evenly spaced rows
    Beams,   // the nearest beam of a table
    Rings,   // each point's row is given
    Pinhole, // the 3D view
};

// ProjectionTables.h makes these from sensor models and cameras.
struct Projection {
    ProjectionKind kind;
    SensorFrame frame;
    int width, height;
    float minSquared, maxSquared; // a point counts when its squared range lies strictly between them
    float up, rowsPerHalfTurn;    // Even: the top edge, and H / (up - down)
    float keepUp, keepDown;       // Even: the elevations that are not outside. Beams: the rows that are not
    BeamGrid beams;               // Beams
    const std::uint16_t* rings;   // Rings: each point's row, padded to whole blocks
    float focalPx;                // Pinhole

    RL_HOST_DEVICE int pixels() const { return width * height; }
};

constexpr int outsidePixel = -1;
constexpr int invalidPixel = -2;

struct Hit {
    int pixel; // row * width + column, or one of the two above
    float squaredRange;
};

struct Angles {
    float azimuth, elevation; // in half turns
};

RL_HOST_DEVICE Angles anglesOf(Vec3 p)
{
    const SplitAtan2 across(p.y, p.x), upward(p.z, sqrtf(fmaf(p.x, p.x, p.y * p.y)));
    const float inverse = 1 / (across.larger * upward.larger);
    return {across.halfTurns(inverse * upward.larger), upward.forwardHalfTurns(inverse * across.larger)};
}

// The floor of a value held within [0, size - 1]; NaN gives 0.
RL_HOST_DEVICE int clampedFloor(float value, int size)
{
#ifdef __CUDA_ARCH__
    return int(min(__float2uint_rz(value), unsigned(size - 1))); // the conversion saturates at 0
#else
    return int(lesser(greater(0.f, value), float(size - 1)));
#endif
}

// Only Rings takes the point's `ringRow`, which is negative if it has none. Free of branches, so that the CPU
// can vectorise a loop over it.
template <ProjectionKind Kind>
RL_HOST_DEVICE Hit locate(const Projection& projection, Vec3 point, int ringRow = 0)
{
    const Vec3 p = projection.frame(point);
    const float squared = squaredRangeOf(p);
    const float halfWidth = 0.5f * float(projection.width);
    float row, column;
    bool seen = (squared > projection.minSquared) & (squared < projection.maxSquared);
    if constexpr (Kind == ProjectionKind::Even) {
        const Angles angles = anglesOf(p);
        column = fmaf(-angles.azimuth, halfWidth, halfWidth);
        row = (projection.up - angles.elevation) * projection.rowsPerHalfTurn;
        seen &= (angles.elevation <= projection.keepUp) & (angles.elevation >= projection.keepDown);
    } else if constexpr (Kind == ProjectionKind::Beams) {
        const SplitAtan2 across(p.y, p.x);
        const float rho = greater(sqrtf(fmaf(p.x, p.x, p.y * p.y)), 1e-15f);
        const float inverse = 1 / (across.larger * rho), v = inverse * across.larger;
        column = fmaf(-across.halfTurns(inverse * rho), halfWidth, halfWidth);
        row = projection.beams.rowAt(p.z * v, v);
        seen &= (row >= projection.keepUp) & (row <= projection.keepDown);
    } else if constexpr (Kind == ProjectionKind::Rings) {
        column = fmaf(-SplitAtan2(p.y, p.x).halfTurns(), halfWidth, halfWidth);
        row = float(ringRow);
        seen &= ringRow >= 0;
    } else {
        const float scale = projection.focalPx * (1 / p.x);
        column = fmaf(-p.y, scale, halfWidth);
        row = fmaf(-p.z, scale, 0.5f * float(projection.height));
        seen &= (p.x > 0) & (column >= 0) & (column < float(projection.width)) & (row >= 0) &
                (row < float(projection.height));
    }
    const int pixel =
        clampedFloor(row, projection.height) * projection.width + clampedFloor(column, projection.width);
    const int missed = squared > atSensorSquared ? outsidePixel : invalidPixel;
    return {seen ? pixel : missed, squared};
}

// For any kind but Pinhole, in stages where a branch for each point does not matter.
RL_HOST_DEVICE Hit locateAny(const Projection& projection, Vec3 point, std::int64_t index)
{
    if (projection.kind == ProjectionKind::Even)
        return locate<ProjectionKind::Even>(projection, point);
    if (projection.kind == ProjectionKind::Beams)
        return locate<ProjectionKind::Beams>(projection, point);
    return locate<ProjectionKind::Rings>(projection, point, projection.rings[index]);
}

} // namespace rangeloom
