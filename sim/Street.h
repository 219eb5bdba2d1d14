// Ray casting into a street that runs along x. Both the generated map and the simulated drive scan it.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

namespace label {
// SemanticKITTI's classes.
constexpr std::uint16_t car = 10, road = 40, sidewalk = 48, building = 50, fence = 51, otherStructure = 52,
                        marking = 60, vegetation = 70, trunk = 71, terrain = 72, pole = 80, sign = 81,
                        movingCar = 252, movingPerson = 254;
// The simulator's own, so that each kind of structure can be scored apart. assets/classes.txt names them.
constexpr std::uint16_t roof = 200, bridge = 201, barrier = 202, rail = 203, wire = 204, table = 205,
                        chair = 206, shelf = 207, wall = 208, floor = 209, ceiling = 210;
} // namespace label

// A shape that fills a box. Heights are above the ground.
struct Solid {
    enum Shape : std::uint16_t { Box, Cylinder, Ellipsoid, Group };

    Vec3 low, high;
    Shape shape;
    std::uint16_t label;
    int parts; // of a group: the solids after it, which a ray that misses its box skips
    float intensity;
};

// The street is cut into cells along x. Each lists its solids, and has a flat, tilted ground.
struct Street {
    static constexpr float cellM = 8, kerbY = 7.4f, sidewalkEndY = 11.5f, sensorHeightM = 1.73f;

    const Solid* solids;
    const int* cellStarts;      // cells + 1
    const float* groundAtStart; // cells + 1
    float firstX;
    int cells;
};

struct RayHit {
    float range; // infinity for none
    float intensity;
    std::uint16_t label;
};

// Where a ray enters and leaves a solid. It misses if `near` exceeds `far`.
struct RayInterval {
    float near, far;
};

RL_HOST_DEVICE RayInterval narrowed(RayInterval inside, float a, float b)
{
    return {greater(inside.near, lesser(a, b)), lesser(inside.far, greater(a, b))};
}

RL_HOST_DEVICE RayInterval intersect(const Solid& solid, Vec3 from, Vec3 direction, Vec3 inverse,
                                     RayInterval inside)
{
    const Vec3 low = solid.low - from, high = solid.high - from;
    inside = narrowed(inside, low.x * inverse.x, high.x * inverse.x);
    inside = narrowed(inside, low.y * inverse.y, high.y * inverse.y);
    inside = narrowed(inside, low.z * inverse.z, high.z * inverse.z);
    if (inside.near > inside.far || solid.shape == Solid::Box || solid.shape == Solid::Group)
        return inside;
    // Scale the shape to the unit sphere, or the unit circle.
    const Vec3 size = high - low, centre = (low + high) * 0.5f;
    const Vec3 scale{2 / size.x, 2 / size.y, solid.shape == Solid::Cylinder ? 0 : 2 / size.z};
    const Vec3 d{direction.x * scale.x, direction.y * scale.y, direction.z * scale.z};
    const Vec3 c{centre.x * scale.x, centre.y * scale.y, centre.z * scale.z};
    const float middle = c.dot(d) / d.dot(d);
    const Vec3 closest = d * middle - c;
    const float slack = 1 - closest.dot(closest);
    if (!(slack > 0))
        return {1, 0};
    const float half = sqrtf(slack / d.dot(d));
    return narrowed(inside, middle - half, middle + half);
}

RL_HOST_DEVICE float fraction(float value)
{
    return value - floorf(value);
}

RL_HOST_DEVICE RayHit groundHit(float range, Vec3 at)
{
    const float side = fabsf(at.y);
    if (side > Street::kerbY)
        return {range, 0.38f, label::terrain};
    const bool dash = fabsf(side - 1.7f) < 0.08f && fraction(at.x / 6) < 0.5f;
    const bool crossing = fraction((at.x + 46) / 64) < 0.06f && side < 5 && fraction(at.y) < 0.5f;
    const bool painted = dash || crossing || fabsf(side - 5.1f) < 0.07f;
    return {range, painted ? 0.85f : 0.14f, painted ? label::marking : label::road};
}

RL_HOST_DEVICE RayHit solidHit(const Solid& solid, RayInterval inside, Vec3 at, std::uint64_t noise)
{
    if (solid.label == label::vegetation) { // leaves stop a ray at some depth, or not at all
        const float depth = uniform(noise, 1);
        const float range = inside.near + 1.6f * depth * depth * depth;
        return {range < inside.far ? range : infinity, solid.intensity, solid.label};
    }
    const bool window = solid.label == label::building && fraction((at.x + at.y) / 2.8f) < 0.5f &&
                        fraction(at.z / 3) > 0.4f && fraction(at.z / 3) < 0.85f;
    return {inside.near + (window ? 0.15f : 0), window ? 0.06f : solid.intensity, solid.label};
}

// `direction` is of unit length. `noise` is 64 random bits.
RL_HOST_DEVICE RayHit castRay(const Street& street, Vec3 origin, Vec3 direction, float maxRange,
                              std::uint64_t noise)
{
    RayHit best{infinity, 0, 0};
    const int step = direction.x < 0 ? -1 : 1;
    const float inverseX = 1 / direction.x, inverseY = 1 / direction.y;
    float enter = 0;
    for (int cell = int((origin.x - street.firstX) / Street::cellM);
         cell >= 0 && cell < street.cells && enter < lesser(maxRange, best.range); cell += step) {
        // Shear the ray so that the cell's ground lies at z = 0.
        const float startX = street.firstX + float(cell) * Street::cellM;
        const float slope = (street.groundAtStart[cell + 1] - street.groundAtStart[cell]) / Street::cellM;
        const Vec3 from{origin.x, origin.y,
                        origin.z - street.groundAtStart[cell] - slope * (origin.x - startX)};
        const Vec3 along{direction.x, direction.y, direction.z - slope * direction.x};
        const Vec3 inverse{inverseX, inverseY, 1 / along.z};
        const float leave =
            lesser(maxRange, fabsf((startX + (step > 0 ? Street::cellM : 0) - origin.x) * inverseX));
        const float ground = -from.z * inverse.z;
        if (along.z < 0 && ground <= leave && ground < best.range)
            best = groundHit(ground, from + along * ground);
        for (int i = street.cellStarts[cell]; i < street.cellStarts[cell + 1]; ++i) {
            const Solid& solid = street.solids[i];
            const RayInterval inside = intersect(solid, from, along, inverse, {0, infinity});
            if (inside.near > lesser(lesser(inside.far, leave), best.range) || inside.far < enter) {
                i += solid.parts;
            } else if (solid.shape != Solid::Group) {
                const RayHit hit = solidHit(solid, inside, from + along * inside.near, noise);
                best = hit.range < best.range ? hit : best;
            }
        }
        enter = leave;
    }
    best.intensity *= 0.9f + 0.2f * uniform(noise, 2);
    return best;
}

RL_HOST_DEVICE Vec3 directionOf(float azimuthHalfTurns, float elevationHalfTurns)
{
    const float level = cosHalfTurns(elevationHalfTurns);
    return {level * cosHalfTurns(azimuthHalfTurns), level * sinHalfTurns(azimuthHalfTurns),
            sinHalfTurns(elevationHalfTurns)};
}

} // namespace rangeloom
