#include "sim/Sites.h"

#include <functional>

namespace rangeloom {
namespace {

// Fills a stretch of road with rows of props.
class PropRows {
public:
    using Make = std::function<Prop(float x, Random&)>;

    PropRows(const StreetPlan& plan, float fromX, float toX) : m_plan(plan), m_fromX(fromX), m_toX(toX) {}

    // Calls `make` at every multiple of `spacingM`, with random numbers of its own. The whole row moves at
    // `speedMps`.
    void add(float spacingM, double speedMps, const Make& make)
    {
        const double shift = speedMps * m_plan.trafficTimeS.value_or(0);
        const std::uint64_t seed = hashBits(m_plan.seed, m_rows++);
        for (auto k = std::int64_t(floor((m_fromX - shift) / spacingM)) - 1;
             double(k - 1) * spacingM + shift < m_toX; ++k) {
            Random random(hashBits(seed, k));
            if (Prop prop = make(float(double(k) * spacingM + shift), random); !prop.empty())
                all.push_back(std::move(prop));
        }
    }

    // A sidewalk with buildings, trees and poles.
    void addSide(float side)
    {
        const float width = Street::sidewalkEndY - Street::kerbY;
        all.push_back(props::block({(m_fromX + m_toX) / 2, side * (Street::kerbY + width / 2), -1},
                                   {m_toX - m_fromX + 16, width, 1.12f}, label::sidewalk, 0.3f));
        add(16, 0, [&](float x, Random& random) {
            return random.chance(0.85f) ? props::building(x, side, random)
                                        : props::tree(x, side * 16, random);
        });
        add(12, 0, [&](float x, Random& random) {
            return random.chance(0.65f) ? props::tree(x + random.between(-2, 2), side * 8.3f, random)
                                        : Prop();
        });
        add(24, 0, [&](float x, Random& random) { return props::pole(x + 6, side * 7.8f, random); });
    }

    void addParkedCars(float side)
    {
        add(6.5f, 0, [&](float x, Random& random) {
            const float place = x + random.between(-0.5f, 0.5f);
            return random.chance(0.45f) ? props::car(place, side * 6.25f, label::car, random) : Prop();
        });
    }

    void addTraffic(float y, double speedMps)
    {
        add(45, speedMps, [&](float x, Random& random) {
            const float place = x + random.between(-15, 15);
            return props::car(place, y, label::movingCar, random);
        });
    }

    void addWalkers(float y, double speedMps)
    {
        add(30, speedMps, [&](float x, Random& random) {
            const float place = x + random.between(-12, 12);
            return props::walker(place, y, random);
        });
    }

    std::vector<Prop> all;

private:
    const StreetPlan& m_plan;
    float m_fromX, m_toX;
    std::uint64_t m_rows = 0;
};

std::vector<Prop> streetProps(const StreetPlan& plan, PropRows rows)
{
    for (const float side : {-1.f, 1.f}) {
        rows.addSide(side);
        rows.addParkedCars(side);
    }
    if (plan.trafficTimeS) {
        rows.addTraffic(3.4f, -11);
        rows.addTraffic(-3.4f, 14);
        rows.addWalkers(9.3f, 1.4);
        rows.addWalkers(10.4f, -1.1);
        rows.addWalkers(-9.3f, -1.5);
        rows.addWalkers(-10.4f, 1.2);
    }
    return rows.all;
}

// The right lane is given over to fences, barriers and carports, and the cars in the left bays creep.
std::vector<Prop> suburbProps(const StreetPlan& plan, PropRows rows)
{
    constexpr float repeatM = 40;
    rows.addSide(-1);
    rows.addSide(1);
    rows.add(repeatM, 0, [](float x, Random& random) { return props::fence(x + 4, -3.5f, random); });
    rows.add(repeatM, 0, [](float x, Random& random) { return props::barrier(x + 15, -4.2f, random); });
    rows.add(repeatM, 0, [](float x, Random& random) { return props::carport(x + 25, -4.5f, random); });
    rows.add(2 * repeatM, 0, [](float x, Random& random) { return props::bridge(x + 35, random); });
    rows.add(repeatM / 2, 0, [](float x, Random& random) { return props::wire(x + 8, random); });
    if (plan.trafficTimeS) {
        rows.addTraffic(3.4f, -11);
        rows.addTraffic(6.25f, 0.5);
        rows.addWalkers(9.3f, 1.4);
        rows.addWalkers(10.4f, -0.4);
        rows.addWalkers(-9.3f, 0.6);
    }
    return rows.all;
}

// 14 by 8 m and 3 m high, about the origin. The carrier keeps to the aisle along x, and a walker to either
// side of it.
std::vector<Prop> roomProps(const StreetPlan& plan)
{
    Random random(plan.seed);
    std::vector<Prop> all{props::block({0, 0, -1}, {15, 9, 1.001f}, label::floor, 0.3f),
                          props::block({0, 0, 3}, {15, 9, 1}, label::ceiling, 0.6f)};
    for (const float side : {-1.f, 1.f}) {
        all.push_back(props::block({side * 7.5f, 0, 0}, {1, 9, 3}, label::wall, 0.6f));
        all.push_back(props::block({0, side * 4.5f, 0}, {15, 1, 3}, label::wall, 0.6f));
        for (const float end : {-1.f, 1.f}) {
            const float x = end * random.between(2, 4);
            all.push_back(props::table(x, side * 2.3f, random));
            all.push_back(props::chair(x + end * 1.4f, side * 2.3f));
            all.push_back(props::shelves(end * random.between(1, 5.5f), side * 3.6f, random));
        }
    }
    if (plan.trafficTimeS) {
        constexpr double turnM = 5.5; // they walk to and fro
        for (const auto& [y, speedMps] : {std::pair(1.2f, 1.1), std::pair(-1.2f, 0.4)}) {
            const double walkedM = random.between(0, 4 * turnM) + speedMps * *plan.trafficTimeS;
            all.push_back(
                props::walker(float(std::abs(std::fmod(walkedM, 4 * turnM) - 2 * turnM) - turnM), y, random));
        }
    }
    return all;
}

} // namespace

double StreetPlan::groundZ(double x) const
{
    constexpr double hillM = 240; // from crest to crest
    return std::tan(gradeDeg * pi / 180) * hillM / (2 * pi) * std::sin(2 * pi * x / hillM) -
           Street::sensorHeightM;
}

std::vector<Prop> propsBetween(const StreetPlan& plan, float fromX, float toX)
{
    if (plan.site == Site::Room)
        return roomProps(plan);
    return (plan.site == Site::Street ? streetProps : suburbProps)(plan, {plan, fromX, toX});
}

} // namespace rangeloom
