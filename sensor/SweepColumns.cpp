#include "sensor/SweepColumns.h"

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

// Motion correction crowds the near points of a ring together, and only more columns keep them. KITTI's scans
// stay at about 2100 columns, which is what their users' networks take.
WidthTrial withFirstReturnsKept(const Sweep& sweep, const WidthTrial& chosen, double firings)
{
    constexpr double leastKept = 0.952; // 95%, with a margin for the estimate of the second returns
    constexpr double leastFilled = 0.2; // an emptier picture is no gain
    const double firstReturns = double(chosen.kept + chosen.hidden) * (1 - sweep.steps.secondReturnShare());
    if (sweep.looksLikeKitti() || double(chosen.kept) >= leastKept * firstReturns)
        return chosen;
    for (const double factor : {1.1, 1.15, 1.25, 1.5}) {
        const WidthTrial trial = tryWidth(sweep, factor * firings);
        if (double(trial.kept) >= leastKept * firstReturns &&
            double(trial.kept) > leastFilled * trial.width * double(sweep.beams.size()))
            return trial;
    }
    return chosen;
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

} // namespace rangeloom
