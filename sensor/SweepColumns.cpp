#include "sensor/SweepColumns.h"

#include <numeric>
#include <utility>

namespace rangeloom {
namespace {

struct WidthTrial {
    int width;
    std::int64_t hidden = 0;
    std::int64_t kept = 0;
    int stripes = 0; // empty columns between two that are not
};

WidthTrial tryWidth(const Sweep& sweep, double columns)
{
    WidthTrial trial{int(std::clamp(std::round(columns), 1.0, double(mostFiringsPerTurn)))};
    const int width = trial.width;
    const PolarPoints& polar = sweep.polar;
    std::vector<char> taken(sweep.beams.size() * width);
    const float half = 0.5f * float(width);
    std::int64_t hidden = 0;
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (polar.isValid(i))
            hidden += std::exchange(
                taken[sweep.rows[i] * width + std::min(int(half - polar.azimuth[i] * half), width - 1)], 1);
    }
    trial.hidden = hidden;
    trial.kept = std::count(taken.begin(), taken.end(), 1);
    const auto isUsed = [&](int column) {
        for (size_t pixel = column; pixel < taken.size(); pixel += width) {
            if (taken[pixel])
                return true;
        }
        return false;
    };
    for (int column = 1; column + 1 < width; ++column)
        trial.stripes += !isUsed(column) && isUsed(column - 1) && isUsed(column + 1);
    return trial;
}

// Where all beams fire together, each spare column is an empty stripe. Near the true number of firings, some
// widths suit the pattern of their jitter much better than others.
WidthTrial withFewestStripes(const Sweep& sweep, WidthTrial best, std::int64_t unavoidable)
{
    constexpr double fewest = 0.985, most = 1.005, mostTrials = 60; // of the firings
    constexpr double mostHiddenShare = 0.04;
    const double firings = 2 / sweep.steps.mean();
    const auto harm = [&](const WidthTrial& trial) {
        return trial.stripes + double(trial.hidden) / double(sweep.beams.size());
    };
    const int step = int(firings * (most - fewest) / mostTrials) + 1;
    for (int width = int(fewest * firings); width <= most * firings + 1; width += step) {
        const WidthTrial trial = tryWidth(sweep, width);
        if (harm(trial) < harm(best) &&
            double(trial.hidden - unavoidable) < mostHiddenShare * double(trial.kept + trial.hidden))
            best = trial;
    }
    return best;
}

// Motion correction crowds the near points of a ring together, and only more columns keep them. Sweeps that
// are stored ring after ring are KITTI's, whose users expect about 2100 columns.
WidthTrial withFirstReturnsKept(const Sweep& sweep, const WidthTrial& chosen, double firings)
{
    constexpr double leastKept = 0.952, leastFilled = 0.2;
    const double firstReturns = double(chosen.kept + chosen.hidden) * (1 - sweep.steps.secondReturnShare());
    if (sweep.source == RingSource::Order || double(chosen.kept) >= leastKept * firstReturns)
        return chosen;
    for (const double factor : {1.1, 1.15, 1.25, 1.5}) {
        const WidthTrial trial = tryWidth(sweep, factor * firings);
        if (double(trial.kept) >= leastKept * firstReturns &&
            double(trial.kept) > leastFilled * trial.width * double(sweep.beams.size()))
            return trial;
    }
    return chosen;
}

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

FiringGrid columnsOf(const Sweep& sweep)
{
    if (sweep.steps.usual() == 0)
        return {SensorModel().width, sweep.beams};
    // Firings jitter, so a few spare columns save points, while many would only bring empty stripes. The
    // narrowest width is taken that hides at most 0.8% of the points more than the widest does.
    constexpr double widest = 1.1;
    constexpr std::int64_t pointsPerExtraHidden = 125, columnsPerStripe = 400;
    const double firings = 2 / sweep.steps.usual();
    const WidthTrial roomy = tryWidth(sweep, widest * firings);
    const auto keepsEnough = [&](const WidthTrial& trial) {
        return trial.hidden <= roomy.hidden + std::min(roomy.hidden, sweep.polar.size / pointsPerExtraHidden);
    };
    WidthTrial chosen = roomy;
    for (const double factor : {1.0, 1.02, 1.05}) {
        if (const WidthTrial trial = tryWidth(sweep, factor * firings); keepsEnough(trial)) {
            chosen = trial;
            break;
        }
    }
    const bool isStriped = chosen.stripes * columnsPerStripe > chosen.width;
    if (!isStriped && chosen.width <= std::lround(firings))
        return {chosen.width, sweep.beams};
    if (const std::optional<FiringGrid> grid = fitFiringGrid(sweep, 1))
        return keepsEnough(tryWidth(sweep, grid->perTurn)) ? FiringGrid{grid->perTurn, sweep.beams} : *grid;
    chosen = isStriped ? withFewestStripes(sweep, chosen, roomy.hidden)
                       : withFirstReturnsKept(sweep, chosen, firings);
    return {chosen.width, sweep.beams};
}

Arc arcOf(const Sweep& sweep, const std::vector<Beam>& beams, Strays strays)
{
    constexpr double mostStrayShare = 0.03, clearlyShorter = 0.8;
    constexpr int fewestPoints = 64; // fewer say nothing of what the sensor covers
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
