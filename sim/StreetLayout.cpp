#include "sim/StreetLayout.h"

#include <array>
#include <functional>

namespace rangeloom {
namespace {

// One solid, or several under a group.
using StreetObject = std::vector<Solid>;

class Random {
public:
    explicit Random(std::uint64_t seed) : m_seed(seed) {}
    float between(float low, float high) { return low + (high - low) * uniform(hashBits(m_seed, m_draws++)); }
    bool chance(float probability) { return between(0, 1) < probability; }

private:
    std::uint64_t m_seed, m_draws = 0;
};

// `base` is the middle of the underside.
Solid solid(Solid::Shape shape, Vec3 base, Vec3 size, std::uint16_t label, float intensity)
{
    const Vec3 low = base - Vec3{size.x / 2, size.y / 2, 0};
    return {low, low + size, shape, label, 0, intensity};
}

StreetObject grouped(StreetObject parts)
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

StreetObject car(float x, float y, std::uint16_t label, Random& random)
{
    const bool van = random.chance(0.2f);
    const float length = van ? 5.2f : random.between(3.9f, 4.7f), paint = random.between(0.25f, 0.7f);
    StreetObject parts{solid(Solid::Box, {x, y, 0.25f}, {length, 1.8f, 0.65f}, label, paint),
                       solid(Solid::Box, {x - 0.25f, y, 0.9f},
                             {length * (van ? 0.85f : 0.52f), 1.6f, van ? 1.2f : 0.58f}, label,
                             van ? paint : 0.1f)};
    for (const float along : {-0.31f, 0.31f}) {
        for (const float across : {-0.82f, 0.82f})
            parts.push_back(solid(Solid::Ellipsoid, {x + along * length, y + across, 0}, {0.66f, 0.3f, 0.66f},
                                  label, 0.04f));
    }
    return grouped(parts);
}

StreetObject walker(float x, float y, Random& random)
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

StreetObject tree(float x, float y, Random& random)
{
    const float trunk = random.between(2.6f, 3.4f), crown = random.between(3, 4.4f);
    StreetObject parts{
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

StreetObject pole(float x, float y, Random& random)
{
    if (random.chance(0.4f)) {
        return grouped({solid(Solid::Cylinder, {x, y, 0}, {0.08f, 0.08f, 2.9f}, label::pole, 0.5f),
                        solid(Solid::Box, {x, y, 2.3f}, {0.1f, 0.65f, 0.65f}, label::sign, 0.9f)});
    }
    return grouped(
        {solid(Solid::Cylinder, {x, y, 0}, {0.18f, 0.18f, 7}, label::pole, 0.55f),
         solid(Solid::Box, {x, y - copysignf(1, y), 6.9f}, {0.25f, 2.2f, 0.15f}, label::pole, 0.7f)});
}

StreetObject building(float x, float side, Random& random)
{
    const Vec3 size{random.between(12, 16), random.between(9, 14),
                    3 * floorf(random.between(2, 5.5f)) + 0.8f};
    const float y = side * (Street::sidewalkEndY + random.between(0, 3) + size.y / 2);
    return {
        solid(Solid::Box, {x, y, -1}, size + Vec3{0, 0, 1}, label::building, random.between(0.3f, 0.65f))};
}

std::vector<StreetObject> objectsBetween(const StreetPlan& plan, float fromX, float toX)
{
    std::vector<StreetObject> objects;
    std::uint64_t series = 0;
    // Calls `make` at every multiple of `spacing`, with random numbers of its own, the whole row moving at
    // `speed`.
    const auto row = [&](float spacing, double speed,
                         const std::function<StreetObject(float, Random&)>& make) {
        const double shift = speed * plan.trafficTimeS.value_or(0);
        const std::uint64_t seed = hashBits(plan.seed, series++);
        for (auto k = std::int64_t(floor((fromX - shift) / spacing)) - 1;
             double(k - 1) * spacing + shift < toX; ++k) {
            Random random(hashBits(seed, k));
            if (StreetObject object = make(float(double(k) * spacing + shift), random); !object.empty())
                objects.push_back(std::move(object));
        }
    };
    for (const float side : {-1.f, 1.f}) {
        const float width = Street::sidewalkEndY - Street::kerbY;
        objects.push_back({solid(Solid::Box, {(fromX + toX) / 2, side * (Street::kerbY + width / 2), -1},
                                 {toX - fromX + 16, width, 1.12f}, label::sidewalk, 0.3f)});
        row(16, 0, [&](float x, Random& random) {
            return random.chance(0.85f) ? building(x, side, random) : tree(x, side * 16, random);
        });
        row(12, 0, [&](float x, Random& random) {
            return random.chance(0.65f) ? tree(x + random.between(-2, 2), side * 8.3f, random)
                                        : StreetObject();
        });
        row(24, 0, [&](float x, Random& random) { return pole(x + 6, side * 7.8f, random); });
        row(6.5f, 0, [&](float x, Random& random) {
            const float place = x + random.between(-0.5f, 0.5f);
            return random.chance(0.45f) ? car(place, side * 6.25f, label::car, random) : StreetObject();
        });
    }
    if (plan.trafficTimeS) {
        for (const auto& [y, speed] : {std::pair(3.4f, -11.0), std::pair(-3.4f, 14.0)})
            row(45, speed, [y = y](float x, Random& random) {
                const float place = x + random.between(-15, 15);
                return car(place, y, label::movingCar, random);
            });
        for (const auto& [y, speed] :
             {std::pair(9.3f, 1.4), std::pair(10.4f, -1.1), std::pair(-9.3f, -1.5), std::pair(-10.4f, 1.2)})
            row(30, speed, [y = y](float x, Random& random) {
                const float place = x + random.between(-12, 12);
                return walker(place, y, random);
            });
    }
    return objects;
}

} // namespace

double StreetPlan::groundZ(double x) const
{
    constexpr double hillM = 240; // from crest to crest
    return std::tan(gradeDeg * pi / 180) * hillM / (2 * pi) * std::sin(2 * pi * x / hillM) -
           Street::sensorHeightM;
}

StreetLayout::StreetLayout(const StreetPlan& plan, float fromX, float toX)
    : m_firstX(floorf(fromX / Street::cellM) * Street::cellM)
{
    const std::vector<StreetObject> objects = objectsBetween(plan, fromX, toX);
    for (int cell = 0;; ++cell) {
        const float startX = m_firstX + float(cell) * Street::cellM;
        cellStarts.push_back(int(solids.size()));
        groundAtStart.push_back(float(plan.groundZ(startX)));
        if (startX >= toX)
            break;
        for (const StreetObject& object : objects) {
            if (object[0].high.x >= startX && object[0].low.x <= startX + Street::cellM)
                solids.insert(solids.end(), object.begin(), object.end());
        }
    }
}

} // namespace rangeloom
