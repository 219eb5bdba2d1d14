#include "sim/Props.h"

namespace rangeloom::props {
namespace {

Solid solid(Solid::Shape shape, Vec3 base, Vec3 size, std::uint16_t label, float intensity)
{
    const Vec3 low = base - Vec3{size.x / 2, size.y / 2, 0};
    return {low, low + size, shape, label, 0, intensity};
}

Prop grouped(Prop parts)
{
    Solid group{parts[0].low, parts[0].high, Solid::Group, 0, int(parts.size()), 0};
    for (const Solid& part : parts) {
        group.low = {lesser(group.low.x, part.low.x), lesser(group.low.y, part.low.y),
                     lesser(group.low.z, part.low.z)};
        group.high = {greater(group.high.x, part.high.x), greater(group.high.y, part.high.y),
                      greater(group.high.z, part.high.z)};
    }
    parts.insert(parts.begin(), group);
    return parts;
}

Solid box(Vec3 base, Vec3 size, std::uint16_t label)
{
    return solid(Solid::Box, base, size, label, 0.5f);
}

// A slab, whose underside is at `base`, with a leg under each corner.
Prop onLegs(Vec3 base, Vec3 size, float legM, std::uint16_t slabLabel, std::uint16_t legLabel)
{
    Prop parts{box(base, size, slabLabel)};
    for (const float along : {legM - size.x, size.x - legM}) {
        for (const float across : {legM - size.y, size.y - legM})
            parts.push_back(
                box({base.x + along / 2, base.y + across / 2, 0}, {legM, legM, base.z}, legLabel));
    }
    return parts;
}

} // namespace

Prop block(Vec3 base, Vec3 size, std::uint16_t label, float intensity)
{
    return {solid(Solid::Box, base, size, label, intensity)};
}

Prop car(float x, float y, std::uint16_t label, Random& random)
{
    const bool van = random.chance(0.2f);
    const float length = van ? 5.2f : random.between(3.9f, 4.7f), paint = random.between(0.25f, 0.7f);
    Prop parts{solid(Solid::Box, {x, y, 0.25f}, {length, 1.8f, 0.65f}, label, paint),
               solid(Solid::Box, {x - 0.25f, y, 0.9f},
                     {length * (van ? 0.85f : 0.52f), 1.6f, van ? 1.2f : 0.58f}, label, van ? paint : 0.1f)};
    for (const float along : {-0.31f, 0.31f}) {
        for (const float across : {-0.82f, 0.82f})
            parts.push_back(solid(Solid::Ellipsoid, {x + along * length, y + across, 0}, {0.66f, 0.3f, 0.66f},
                                  label, 0.04f));
    }
    return grouped(parts);
}

Prop walker(float x, float y, Random& random)
{
    const float tall = random.between(0.9f, 1.08f), stride = 0.18f * sinHalfTurns(x / 0.7f),
                clothes = random.between(0.2f, 0.6f);
    return grouped(
        {solid(Solid::Cylinder, {x + stride, y - 0.1f, 0.12f}, {0.17f, 0.17f, 0.85f * tall},
               label::movingPerson, 0.2f),
         solid(Solid::Cylinder, {x - stride, y + 0.1f, 0.12f}, {0.17f, 0.17f, 0.85f * tall},
               label::movingPerson, 0.2f),
         solid(Solid::Cylinder, {x, y, 0.95f * tall}, {0.3f, 0.5f, 0.65f * tall}, label::movingPerson,
               clothes),
         solid(Solid::Ellipsoid, {x, y, 1.58f * tall}, {0.21f, 0.19f, 0.26f}, label::movingPerson, 0.4f)});
}

Prop tree(float x, float y, Random& random)
{
    const float trunk = random.between(2.6f, 3.4f), crown = random.between(3, 4.4f);
    Prop parts{
        solid(Solid::Cylinder, {x, y, 0}, {0.34f, 0.34f, trunk + 1}, label::trunk, 0.33f),
        solid(Solid::Ellipsoid, {x, y, trunk}, {crown, crown, crown * 1.1f}, label::vegetation, 0.45f)};
    for (int bough = 0; bough < 3; ++bough) {
        const Vec3 base{x + random.between(-1.2f, 1.2f), y + random.between(-1, 1),
                        trunk + random.between(0, 2)};
        parts.push_back(
            solid(Solid::Ellipsoid, base, Vec3{1, 1, 0.9f} * (0.6f * crown), label::vegetation, 0.5f));
    }
    return grouped(parts);
}

Prop pole(float x, float y, Random& random)
{
    if (random.chance(0.4f)) {
        return grouped({solid(Solid::Cylinder, {x, y, 0}, {0.08f, 0.08f, 2.9f}, label::pole, 0.5f),
                        solid(Solid::Box, {x, y, 2.3f}, {0.1f, 0.65f, 0.65f}, label::sign, 0.9f)});
    }
    return grouped(
        {solid(Solid::Cylinder, {x, y, 0}, {0.18f, 0.18f, 7}, label::pole, 0.55f),
         solid(Solid::Box, {x, y - copysignf(1, y), 6.9f}, {0.25f, 2.2f, 0.15f}, label::pole, 0.7f)});
}

Prop building(float x, float side, Random& random)
{
    const Vec3 size{random.between(12, 16), random.between(9, 14),
                    3 * floorf(random.between(2, 5.5f)) + 0.8f};
    const float y = side * (Street::sidewalkEndY + random.between(0, 3) + size.y / 2);
    return {
        solid(Solid::Box, {x, y, -1}, size + Vec3{0, 0, 1}, label::building, random.between(0.3f, 0.65f))};
}

Prop carport(float x, float y, Random& random)
{
    return grouped(
        onLegs({x, y, random.between(2.3f, 2.8f)}, {7, 4, 0.12f}, 0.12f, label::roof, label::pole));
}

Prop bridge(float x, Random& random)
{
    return grouped(
        onLegs({x, 0, random.between(4.2f, 5)}, {9, 25, 0.3f}, 0.8f, label::bridge, label::otherStructure));
}

Prop barrier(float x, float y, Random& random)
{
    constexpr float armM = 5;
    const float heightM = random.between(0.8f, 1.1f);
    return grouped({box({x, y, heightM}, {0.08f, armM, 0.08f}, label::barrier),
                    box({x, y - armM / 2, 0}, {0.3f, 0.3f, heightM + 0.15f}, label::otherStructure)});
}

Prop fence(float x, float y, Random& random)
{
    constexpr float lengthM = 15;
    const float apartM = random.between(0.35f, 0.6f);
    Prop parts;
    for (int rail = 1; rail <= (apartM < 0.45f ? 3 : 2); ++rail)
        parts.push_back(box({x, y, apartM * float(rail)}, {lengthM, 0.05f, 0.1f}, label::rail));
    for (const float share : {-0.5f, -0.25f, 0.f, 0.25f, 0.5f})
        parts.push_back(box({x + share * lengthM, y, 0}, {0.1f, 0.1f, 1.45f}, label::fence));
    return grouped(parts);
}

Prop wire(float x, Random& random)
{
    return {box({x, 0, random.between(2.4f, 5.5f)}, {0.025f, 2 * Street::sidewalkEndY, 0.025f}, label::wire)};
}

Prop table(float x, float y, Random& random)
{
    return grouped(
        onLegs({x, y, random.between(0.7f, 0.8f)}, {2, 1, 0.03f}, 0.05f, label::table, label::table));
}

Prop chair(float x, float y)
{
    Prop parts = onLegs({x, y, 0.43f}, {0.45f, 0.45f, 0.04f}, 0.03f, label::chair, label::chair);
    parts.push_back(box({x + copysignf(0.21f, x), y, 0.47f}, {0.03f, 0.45f, 0.45f}, label::chair));
    return grouped(parts);
}

Prop shelves(float x, float y, Random& random)
{
    const Vec3 board{1.8f, 0.4f, 0.025f};
    const float apartM = random.between(0.35f, 0.5f);
    Prop parts = onLegs({x, y, 4 * apartM}, board, 0.04f, label::shelf, label::shelf);
    for (const float level : {1.f, 2.f, 3.f})
        parts.push_back(box({x, y, level * apartM}, board, label::shelf));
    return grouped(parts);
}

} // namespace rangeloom::props
