// The projection of one point, for every kind of image. ReferenceStage.h shows it plainly; this is the form
// that the tuned kernels use. In the sensor's frame, with a = atan2(y, x) and e = atan2(z, hypot(x, y)):
//
//   column = floor(W * (left - a) / (left - right))     which is W * (1 - a / pi) / 2 for a full turn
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

// In Projection::rings, for a point that stands for no return.
constexpr std::uint16_t noReturnRow = 0xFFFF;

// Evenly spaced columns, from the left edge of the view to its right.
struct ColumnGrid {
    float perHalfTurn, atForward; // W / (left - right), and the column of the azimuth 0
    float keepLeft, keepRight;    // the azimuths that are not outside; keepRight may lie below -1

    RL_HOST_DEVICE bool isFullTurn() const { return keepRight == -infinity; }
    bool isUsualTurn() const { return isFullTurn() && keepLeft >= 1; } // with its seam behind the sensor

    // The same direction, as an azimuth that is not beyond the left edge.
    RL_HOST_DEVICE float unwrapped(float azimuth) const { return azimuth > keepLeft ? azimuth - 2 : azimuth; }
    RL_HOST_DEVICE float columnOf(float unwrappedAzimuth) const
    {
        return fmaf(-unwrappedAzimuth, perHalfTurn, atForward);
    }
};

// By how much a beam's points lie to the left of their column's centre.
struct BeamPhase {
    float halfTurns, sidewaysM;

    RL_HOST_DEVICE float at(Vec3 p) const
    {
        const float rho = greater(sqrtf(fmaf(p.x, p.x, p.y * p.y)), 1e-15f);
        const float sine = lesser(greater(-1.f, sidewaysM / rho), 1.f);
        return fmaf(fmaf(sine * sine, sine * (1 / 6.f), sine), float(1 / pi), halfTurns); // two terms of asin
    }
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
    ColumnGrid columns;           // all but Pinhole

    // The tuned kernels know none of these three; LayersStage.h does.
    int layers = 1;
    const BeamPhase* phases;           // if given, one for each row
    const std::uint16_t* givenColumns; // if given, each point's column, padded to whole blocks
    BeamPhase mostPhase;               // the greatest magnitudes among the phases

    RL_HOST_DEVICE int pixels() const { return width * height; } // of one layer
    bool suitsTunedKernels() const { return layers == 1 && !phases && !givenColumns; }
    bool suitsIndex() const { return layers == 1 && kind != ProjectionKind::Rings && !givenColumns; }
};

// Several views of one cloud, which differ only in where the sensor stands.
struct ViewBatch {
    Projection projection;
    const SensorFrame* frames; // null for the projection's own

    RL_HOST_DEVICE SensorFrame frameOf(int view) const
    {
        // The backend's allocations are aligned, which lets a GPU load a frame in three pieces.
        return frames ? static_cast<const SensorFrame*>(__builtin_assume_aligned(frames, 16))[view]
                      : projection.frame;
    }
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

// Where a point falls in the image, before it is rounded to a pixel.
struct Place {
    float row, column, squaredRange;
    int missed; // 0, or else outsidePixel or invalidPixel
};

// Each does what the one before does, and more. The first saves the hottest kernels three instructions.
enum class ColumnRule { UsualTurn, Edges, EdgesAndPhases };

// Only Rings takes the point's `ringRow`, which is negative if it has none. Free of branches, so that the CPU
// can vectorise a loop over it.
template <ProjectionKind Kind, ColumnRule Rule = ColumnRule::Edges>
RL_HOST_DEVICE Place placeOf(const Projection& projection, Vec3 point, int ringRow)
{
    const Vec3 p = projection.frame(point);
    const float squared = squaredRangeOf(p);
    float row, column, azimuth = 0;
    bool seen = (squared > projection.minSquared) & (squared < projection.maxSquared);
    bool valid = squared > atSensorSquared;
    if constexpr (Kind == ProjectionKind::Even) {
        const Angles angles = anglesOf(p);
        azimuth = angles.azimuth;
        row = (projection.up - angles.elevation) * projection.rowsPerHalfTurn;
        seen &= (angles.elevation <= projection.keepUp) & (angles.elevation >= projection.keepDown);
    } else if constexpr (Kind == ProjectionKind::Beams) {
        const SplitAtan2 across(p.y, p.x);
        const float rho = greater(sqrtf(fmaf(p.x, p.x, p.y * p.y)), 1e-15f);
        const float inverse = 1 / (across.larger * rho), v = inverse * across.larger;
        azimuth = across.halfTurns(inverse * rho);
        row = projection.beams.rowAt(p.z * v, v);
        seen &= (row >= projection.keepUp) & (row <= projection.keepDown);
    } else if constexpr (Kind == ProjectionKind::Rings) {
        azimuth = SplitAtan2(p.y, p.x).halfTurns();
        row = float(ringRow);
        valid &= ringRow != noReturnRow;
        seen &= (ringRow >= 0) & valid;
    }
    if constexpr (Kind == ProjectionKind::Pinhole) {
        const float scale = projection.focalPx * (1 / p.x);
        column = fmaf(-p.y, scale, 0.5f * float(projection.width));
        row = fmaf(-p.z, scale, 0.5f * float(projection.height));
        seen &= (p.x > 0) & (column >= 0) & (column < float(projection.width)) & (row >= 0) &
                (row < float(projection.height));
    } else {
        if constexpr (Rule == ColumnRule::EdgesAndPhases) {
            azimuth -= projection.phases[clampedFloor(row, projection.height)].at(p);
            azimuth += azimuth < -1 ? 2.f : azimuth > 1 ? -2.f : 0.f;
        }
        if constexpr (Rule != ColumnRule::UsualTurn) {
            azimuth = projection.columns.unwrapped(azimuth);
            seen &= azimuth >= projection.columns.keepRight;
        }
        column = projection.columns.columnOf(azimuth);
    }
    return {row, column, squared, seen ? 0 : valid ? outsidePixel : invalidPixel};
}

RL_HOST_DEVICE Hit hitAt(const Projection& projection, Place place)
{
    const int pixel = clampedFloor(place.row, projection.height) * projection.width +
                      clampedFloor(place.column, projection.width);
    return {place.missed == 0 ? pixel : place.missed, place.squaredRange};
}

// For the tuned kernels.
template <ProjectionKind Kind, ColumnRule Rule = ColumnRule::Edges>
RL_HOST_DEVICE Hit locate(const Projection& projection, Vec3 point, int ringRow = 0)
{
    return hitAt(projection, placeOf<Kind, Rule>(projection, point, ringRow));
}

// The rest is for any sensor, in stages where a branch for each point does not matter.

template <ProjectionKind Kind>
RL_HOST_DEVICE Place placeWithPhases(const Projection& projection, Vec3 point, int ringRow = 0)
{
    return projection.phases ? placeOf<Kind, ColumnRule::EdgesAndPhases>(projection, point, ringRow)
                             : placeOf<Kind>(projection, point, ringRow);
}

RL_HOST_DEVICE Place placeOfAnyKind(const Projection& projection, Vec3 point, std::int64_t index)
{
    if (projection.kind == ProjectionKind::Beams)
        return placeWithPhases<ProjectionKind::Beams>(projection, point);
    if (projection.kind != ProjectionKind::Even)
        return placeWithPhases<ProjectionKind::Rings>(projection, point, projection.rings[index]);
    if (projection.rings) // it is on a scanner's grid, so no edge leaves it out
        return placeOf<ProjectionKind::Rings, ColumnRule::UsualTurn>(projection, point,
                                                                     projection.rings[index]);
    return placeOf<ProjectionKind::Even>(projection, point, 0);
}

RL_HOST_DEVICE Place placeAny(const Projection& projection, Vec3 point, std::int64_t index)
{
    Place place = placeOfAnyKind(projection, point, index);
    if (projection.givenColumns)
        place.column = float(projection.givenColumns[index]);
    return place;
}

RL_HOST_DEVICE Hit locateAny(const Projection& projection, Vec3 point, std::int64_t index)
{
    return hitAt(projection, placeAny(projection, point, index));
}

} // namespace rangeloom
