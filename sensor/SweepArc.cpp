#include "sensor/SweepArc.h"

namespace rangeloom {
namespace {

// The points whose azimuth lies in one degree.
struct DegreeOfSweep {
    std::int64_t points = 0;
    double leftDeg = -INFINITY, rightDeg = INFINITY;
};

// Without the degrees that hold next to nothing, or belong to a small island; but with those just beyond the
// rest.
std::vector<DegreeOfSweep> withoutStrays(const std::vector<DegreeOfSweep>& degrees, std::int64_t points)
{
    constexpr std::int64_t fullPerSparse = 20, pointsPerIsland = 100;
    constexpr int beyond = 2;
    const int count = int(degrees.size());
    const std::int64_t fullest = std::max_element(degrees.begin(), degrees.end(), [](auto& a, auto& b) {
                                     return a.points < b.points;
                                 })->points;
    const auto isFull = [&](int i) { return fullPerSparse * degrees[i % count].points >= fullest; };
    std::vector<DegreeOfSweep> kept(count);
    for (int first = 0, end = 0; first < count; first = end + 1) {
        std::int64_t together = 0;
        for (end = first; end < first + count && isFull(end); ++end)
            together += degrees[end % count].points;
        for (int i = first - beyond; pointsPerIsland * together >= points && i < end + beyond; ++i)
            kept[(i + count) % count] = degrees[(i + count) % count];
    }
    return kept;
}

std::pair<Arc, std::int64_t> arcAndPointsOf(const std::vector<DegreeOfSweep>& degrees)
{
    std::vector<Arc> parts;
    std::int64_t points = 0;
    for (const DegreeOfSweep& degree : degrees) {
        if (degree.points > 0)
            parts.push_back({degree.leftDeg, degree.leftDeg - degree.rightDeg});
        points += degree.points;
    }
    return {arcAround(parts), points};
}

// A sample tells it cheaply of most sweeps.
bool surroundsTheSensor(const PolarPoints& polar)
{
    constexpr int sectors = 6, leastPerSector = 40, samples = 1009;
    std::array<int, sectors + 1> points{};
    for (std::int64_t i = 0; i < polar.size; i += polar.size / samples | 1) {
        if (polar.isValid(i))
            ++points[int((polar.azimuth[i] + 1) * sectors / 2)];
    }
    return *std::min_element(points.begin(), points.begin() + sectors) >= leastPerSector;
}

} // namespace

Arc arcOf(const Sweep& sweep, const std::vector<Beam>& beams, Strays strays)
{
    constexpr double mostStrayShare = 0.03; // so that the sweep still keeps 95%
    constexpr double clearlyShorter = 0.8;  // no point is given up for less
    constexpr int fewestPoints = 64;        // fewer say nothing of what the sensor covers
    const PolarPoints& polar = sweep.polar;
    if (surroundsTheSensor(polar))
        return {};
    std::vector<DegreeOfSweep> degrees(360);
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (!polar.isValid(i))
            continue;
        const Beam& beam = beams[sweep.rows[i]];
        const double azimuthDeg =
            wrappedDeg(180.0 * polar.azimuth[i] - beam.phaseDeg -
                       std::asin(std::clamp(beam.sidewaysM * polar.v[i], -1.0, 1.0)) * 180 / pi);
        DegreeOfSweep& degree = degrees[std::min(359, int(180 - azimuthDeg))];
        degree = {degree.points + 1, std::max(degree.leftDeg, azimuthDeg),
                  std::min(degree.rightDeg, azimuthDeg)};
    }
    const auto [whole, points] = arcAndPointsOf(degrees);
    const auto [main, mainPoints] = arcAndPointsOf(withoutStrays(degrees, points));
    const bool dropsStrays = strays == Strays::LeftOut && main.spanDeg < clearlyShorter * whole.spanDeg &&
                             double(points - mainPoints) < mostStrayShare * double(points);
    return points < fewestPoints ? Arc() : dropsStrays ? main : whole;
}

} // namespace rangeloom
