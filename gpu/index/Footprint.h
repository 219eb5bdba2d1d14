// What a box can cover in an image. The bounds hold for every point in the box as Projection.h computes it,
// rounding included, which is why skipping boxes changes no bit. Free of branches, so that the CPU can
// vectorise a loop over it, and written so that NaN gives Reach::Unknown. C++17, for nvcc.
#pragma once

#include "gpu/projection/Projection.h"
#include "gpu/spatial/BlockBox.h"

namespace rangeloom {

enum class Reach {
    Outside, // each of its valid points counts as outside
    Inside,  // each falls in a pixel of the footprint
    Unknown, // only its points can tell
};

struct Footprint {
    Reach reach;
    int top, bottom;     // rows, both included
    int left, right;     // columns, both included. Across the seam, `left` is the greater
    std::uint32_t depth; // no point has a lesser depthOf()
};

// A box as a sensor sees it.
struct SeenBox {
    SensorFrame frame;
    Vec3 centre; // in the sensor's frame
    Vec3 half;   // its sides, along the cloud's axes

    RL_HOST_DEVICE SeenBox(const BlockBox& box, const SensorFrame& sensor) : frame(sensor)
    {
        constexpr float rounding = 2e-6f; // of a coordinate, for each metre of range: 30 times a float's
        const Vec3 low = box.low - frame.position, high = box.high - frame.position;
        const Vec3 middle = (low + high) * 0.5f, sides = (high - low) * 0.5f;
        const float margin = rounding * (middle.magnitudes() + sides).dot({1, 1, 1});
        centre = {frame.forward.dot(middle), frame.left.dot(middle), frame.up.dot(middle)};
        half = sides + Vec3{margin, margin, margin};
    }

    // The most by which the dot product of one of its points with `direction` differs from the centre's.
    RL_HOST_DEVICE float extent(Vec3 direction) const
    {
        return (frame.forward * direction.x + frame.left * direction.y + frame.up * direction.z)
            .magnitudes()
            .dot(half);
    }
};

// One of the tests that a point must pass to be seen.
struct Passing {
    bool all, none;

    RL_HOST_DEVICE Passing operator&(Passing other) const
    {
        return {bool(all & other.all), bool(none | other.none)};
    }
};

RL_HOST_DEVICE Passing between(float low, float high, float least, float most)
{
    return {bool((low > least) & (high < most)), bool((high < least) | (low > most))};
}

// Four planes through the camera bound the view; within them, y / x and z / x give the pixels.
RL_HOST_DEVICE Passing coverPinhole(const SeenBox& box, const Projection& camera, Footprint& covered)
{
    constexpr float marginPx = 0.02f;
    const Vec3 c = box.centre;
    const float nearestX = c.x - box.extent({1, 0, 0}), scale = camera.focalPx / nearestX;
    const float middleColumn = 0.5f * float(camera.width), middleRow = 0.5f * float(camera.height);
    const float leftward = c.y / c.x, upward = c.z / c.x;
    const float column = middleColumn - camera.focalPx * leftward, row = middleRow - camera.focalPx * upward;
    const float columns = box.extent({-leftward, 1, 0}) * scale + marginPx,
                rows = box.extent({-upward, 0, 1}) * scale + marginPx;
    covered.left = clampedFloor(column - columns, camera.width);
    covered.right = clampedFloor(column + columns, camera.width);
    covered.top = clampedFloor(row - rows, camera.height);
    covered.bottom = clampedFloor(row + rows, camera.height);

    const auto isBeyond = [&](Vec3 inward) { return inward.dot(c) + box.extent(inward) < 0; };
    const float across = (middleColumn + marginPx) / camera.focalPx,
                upright = (middleRow + marginPx) / camera.focalPx;
    const Passing inPicture = between(column - columns, column + columns, 0, float(camera.width)) &
                              between(row - rows, row + rows, 0, float(camera.height));
    const bool isBeside = isBeyond({across, copysignf(1, -c.y), 0}),
               isOverOrUnder = isBeyond({upright, 0, copysignf(1, -c.z)});
    return {bool(inPicture.all & (nearestX > 0)), bool(isBeside | isOverOrUnder)};
}

// A box in cylindrical coordinates: rho is the distance from the sensor's z axis, and the slope is z / rho.
struct BoxAboutAxis {
    float leastRho, mostRho;
    float leastSlope, mostSlope;
    float azimuth, sideways; // in half turns: of its centre, and the most to either side

    RL_HOST_DEVICE explicit BoxAboutAxis(const SeenBox& box)
    {
        constexpr float tiny = 1e-15f; // in place of a rho of 0
        const Vec3 c = box.centre;
        const float rho = greater(sqrtf(fmaf(c.x, c.x, c.y * c.y)), tiny), inverse = 1 / rho;
        const bool onAxis = !(rho > 1000 * tiny);
        const float outX = onAxis ? 1.f : c.x * inverse, outY = onAxis ? 0.f : c.y * inverse,
                    slope = c.z * inverse;
        const float outward = box.extent({outX, outY, 0}), across = box.extent({-outY, outX, 0}),
                    upward = box.extent({0, 0, 1});
        leastRho = greater(tiny, rho - outward);
        const float perLeastRho = 1 / leastRho;
        const float bulge =
            lesser(across, 0.5f * across * across * perLeastRho); // what lying aside adds to rho
        mostRho = rho + outward + bulge;

        // Two bounds: by the cone through the centre, which is tight for a small box, and by the corners.
        const float tilt =
            (box.extent({-slope * outX, -slope * outY, 1}) + fabsf(slope) * bulge) * perLeastRho;
        const float low = c.z - upward, high = c.z + upward, perMostRho = 1 / mostRho;
        const bool isClearOfAxis = rho > 1.01f * outward;
        leastSlope =
            greater(low * (low < 0 ? perLeastRho : perMostRho), isClearOfAxis ? slope - tilt : -infinity);
        mostSlope =
            lesser(high * (high > 0 ? perLeastRho : perMostRho), isClearOfAxis ? slope + tilt : infinity);
        azimuth = SplitAtan2(c.y, c.x).halfTurns();
        sideways = across * perLeastRho * float(1 / pi); // an angle is less than its tangent
    }
};

constexpr float angleRounding = 1e-6f; // in half turns: five times the error of an arctangent

RL_HOST_DEVICE Passing coverColumns(const BoxAboutAxis& box, const Projection& sensor, Footprint& covered)
{
    constexpr float widest = 0.25f; // beyond this, a box is taken to go all the way round
    const ColumnGrid& grid = sensor.columns;
    const float sideways = box.sideways + angleRounding + sensor.mostPhase.halfTurns +
                           sensor.mostPhase.sidewaysM / (2 * box.leastRho);
    const float middle = grid.unwrapped(box.azimuth), most = middle + sideways, least = middle - sideways;
    const bool isNarrow = sideways < widest;
    const bool wrapsLeft = !(most < grid.keepLeft - angleRounding),
               wrapsRight = !(least > grid.keepLeft - 2 + angleRounding);
    const float leftmost = wrapsLeft ? most - 2 : most, rightmost = wrapsRight ? least + 2 : least;
    covered.left = isNarrow ? clampedFloor(grid.columnOf(leftmost), sensor.width) : 0;
    covered.right = isNarrow ? clampedFloor(grid.columnOf(rightmost), sensor.width) : sensor.width - 1;
    const bool isWhole = isNarrow & !wrapsLeft & !wrapsRight;
    return {bool(grid.isFullTurn() | (isWhole & (least > grid.keepRight))),
            bool(isWhole & (most < grid.keepRight))};
}

RL_HOST_DEVICE Passing coverEvenRows(const BoxAboutAxis& box, const Projection& sensor, Footprint& covered)
{
    const auto elevationOf = [](float slope) {
        const SplitAtan2 angle(slope, 1);
        return angle.forwardHalfTurns(1 / angle.larger);
    };
    const float high = elevationOf(box.mostSlope) + angleRounding,
                low = elevationOf(box.leastSlope) - angleRounding;
    covered.top = clampedFloor((sensor.up - high) * sensor.rowsPerHalfTurn, sensor.height);
    covered.bottom = clampedFloor((sensor.up - low) * sensor.rowsPerHalfTurn, sensor.height);
    return between(low, high, sensor.keepDown, sensor.keepUp);
}

RL_HOST_DEVICE Passing coverBeamRows(const BoxAboutAxis& box, const Projection& sensor, Footprint& covered)
{
    const RowSpan rows =
        sensor.beams.rowsWithin(box.leastSlope, box.mostSlope, 1 / box.mostRho, 1 / box.leastRho);
    covered.top = clampedFloor(float(rows.top), sensor.height);
    covered.bottom = clampedFloor(float(rows.bottom), sensor.height);
    return between(float(rows.top), float(rows.bottom), sensor.keepUp - 0.5f, sensor.keepDown + 0.5f);
}

template <ProjectionKind Kind>
RL_HOST_DEVICE Footprint footprintOf(const BlockBox& block, const SensorFrame& frame,
                                     const Projection& projection)
{
    constexpr float nearestM = 1e-6f;    // nearer points may be invalid
    constexpr float mostSquared = 1e30f; // farther ones may overflow
    constexpr float mostStretch = 1.01f; // of a squared length, by axes that are not quite a rotation
    const SeenBox box(block, frame);
    const float range = box.centre.length(), along = box.extent(box.centre * (1 / range));
    const float least = range - along, leastSquared = least * least;
    const float farthestSquared = (range + along) * (range + along) + mostStretch * box.half.dot(box.half);
    Footprint covered{Reach::Unknown, 0, 0, 0, 0, bitCast<std::uint32_t>(leastSquared)};
    Passing seen = between(leastSquared, farthestSquared, projection.minSquared, projection.maxSquared);
    if constexpr (Kind == ProjectionKind::Pinhole) {
        seen = seen & coverPinhole(box, projection, covered);
    } else {
        const BoxAboutAxis about(box);
        seen = seen & coverColumns(about, projection, covered);
        if constexpr (Kind == ProjectionKind::Even)
            seen = seen & coverEvenRows(about, projection, covered);
        else
            seen = seen & coverBeamRows(about, projection, covered);
    }
    const bool isSure = (least > nearestM) & (farthestSquared < mostSquared);
    const bool isOutside = block.isEmpty() | (isSure & seen.none), isInside = isSure & seen.all;
    covered.reach = isOutside ? Reach::Outside : isInside ? Reach::Inside : Reach::Unknown;
    return covered;
}

} // namespace rangeloom
