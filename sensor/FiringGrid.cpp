#include "sensor/FiringGrid.h"

#include "core/Parallel.h"

#include <complex>

namespace rangeloom {
namespace {

struct FiredPoint {
    double azimuth, v; // as in PolarPoints
};

// In columns: a beam's points lie phase + sideways * v to the left of a column's centre.
struct BeamOnGrid {
    double phase = 0, sideways = 0;
    double coherence = 0; // 1 if they all do exactly, and about 0 if they lie anywhere
};

double columnsLeftOfCentre(const FiredPoint& point, int perTurn)
{
    const double column = perTurn * (1 - point.azimuth) / 2;
    return std::floor(column) + 0.5 - column;
}

// Tries sideways offsets in steps that move no point by more than a fraction of a column against another.
BeamOnGrid searchSideways(const std::vector<FiredPoint>& points, int perTurn)
{
    constexpr size_t samples = 256;
    constexpr double largestM = 0.06, stepColumns = 0.15; // an HDL-64E's offsets are 26 mm
    constexpr double nearestV = 1;                        // nearer points would need far finer steps
    constexpr double preferSmall = 0.01;                  // on a ring of one range, any offset fits as well
    std::vector<FiredPoint> sample;
    for (size_t i = 0; i < points.size(); i += points.size() / samples + 1)
        sample.push_back(points[i]);
    const auto isNear = [](const FiredPoint& point) { return point.v > nearestV; };
    if (2 * std::count_if(sample.begin(), sample.end(), isNear) < std::ssize(sample))
        std::erase_if(sample, isNear);
    if (sample.empty())
        return {};
    const auto [far, near] =
        std::minmax_element(sample.begin(), sample.end(), [](auto& a, auto& b) { return a.v < b.v; });
    constexpr double mostSteps = 400;
    const double largest = largestM * perTurn / (2 * pi);
    const int steps = int(std::min(mostSteps, std::ceil(largest * (near->v - far->v) / stepColumns)));
    const double step = largest / std::max(1, steps);

    std::vector<std::complex<double>> sums(2 * steps + 1);
    for (const FiredPoint& point : sample) {
        std::complex<double> turned =
            std::polar(1.0, 2 * pi * (columnsLeftOfCentre(point, perTurn) + steps * step * point.v));
        const std::complex<double> turn = std::polar(1.0, -2 * pi * step * point.v);
        for (std::complex<double>& sum : sums) {
            sum += turned;
            turned *= turn;
        }
    }
    BeamOnGrid best;
    double bestScore = -1;
    for (int k = -steps; k <= steps; ++k) {
        const double coherence = std::abs(sums[k + steps]) / double(sample.size());
        if (const double score = coherence - preferSmall * std::abs(k) * step / largest; score > bestScore) {
            best = {std::arg(sums[k + steps]) / (2 * pi), k * step, coherence};
            bestScore = score;
        }
    }
    return best;
}

// Least squares over all the points that are near their place on the grid.
void refineOnGrid(BeamOnGrid& beam, const std::vector<FiredPoint>& points, int perTurn)
{
    constexpr double farthestColumns = 0.25;
    constexpr double leastSpreadOfV = 1e-3; // keeps the offset where the ranges are too alike to tell it
    double n = 0, sumV = 0, sumMiss = 0, sumVV = 0, sumVMiss = 0;
    for (const FiredPoint& point : points) {
        const double miss =
            std::remainder(columnsLeftOfCentre(point, perTurn) - beam.phase - beam.sideways * point.v, 1.0);
        if (std::abs(miss) < farthestColumns) {
            n += 1, sumV += point.v, sumMiss += miss;
            sumVV += point.v * point.v, sumVMiss += point.v * miss;
        }
    }
    if (n == 0)
        return;
    const double change =
        (sumVMiss - sumV * sumMiss / n) / (sumVV - sumV * sumV / n + n * leastSpreadOfV * leastSpreadOfV);
    beam.sideways += change;
    beam.phase = std::remainder(beam.phase + (sumMiss - change * sumV) / n, 1.0);
}

// Of the whole numbers about the estimate, the one on which the fullest rings fit best.
std::pair<int, double> bestPerTurn(std::vector<const std::vector<FiredPoint>*> rings, int estimate)
{
    constexpr int reach = 3;
    constexpr size_t ringsAsked = 3;
    std::stable_sort(rings.begin(), rings.end(), [](auto* a, auto* b) { return a->size() > b->size(); });
    rings.erase(rings.begin() + std::ptrdiff_t(std::min(rings.size(), ringsAsked)), rings.end());
    std::pair<int, double> best{estimate, 0};
    for (int perTurn = std::max(1, estimate - reach); perTurn <= estimate + reach; ++perTurn) {
        double coherence = 0;
        for (const std::vector<FiredPoint>* ring : rings)
            coherence += searchSideways(*ring, perTurn).coherence / double(rings.size());
        if (coherence > best.second)
            best = {perTurn, coherence};
    }
    return best;
}

} // namespace

std::optional<FiringGrid> fitFiringGrid(const Sweep& sweep, int placesPerFiring)
{
    constexpr double leastWholeSteps = 0.95;
    constexpr double leastCoherence = 0.8; // the points then lie a tenth of a column from their places
    const FiringSteps::Multiples steps = sweep.steps.multiplesOf(sweep.steps.usual() / placesPerFiring);
    if (!sweep.isRaw() || steps.share < leastWholeSteps || steps.unit < 2.0 / mostFiringsPerTurn)
        return std::nullopt;
    std::vector<std::vector<FiredPoint>> rings(sweep.beams.size());
    for (std::int64_t i = 0; i < sweep.polar.size; ++i) {
        if (sweep.polar.isValid(i))
            rings[sweep.rows[i]].push_back({sweep.polar.azimuth[i], sweep.polar.v[i]});
    }
    std::vector<const std::vector<FiredPoint>*> all;
    all.reserve(rings.size());
    for (const std::vector<FiredPoint>& ring : rings)
        all.push_back(&ring);
    const std::pair<int, double> best = bestPerTurn(all, int(std::lround(2 / steps.unit)));
    if (best.second < leastCoherence)
        return std::nullopt;

    FiringGrid grid{best.first, sweep.beams};
    std::vector<double> coherences(rings.size());
    parallelEach(std::ssize(rings), [&](std::int64_t row) {
        BeamOnGrid fit = searchSideways(rings[row], grid.perTurn);
        for (int round = 0; round < 2; ++round)
            refineOnGrid(fit, rings[row], grid.perTurn);
        coherences[row] = fit.coherence;
        grid.beams[row].phaseDeg = std::round(fit.phase * 360 / grid.perTurn * 1e5) / 1e5 + 0.0;
        grid.beams[row].sidewaysM = std::round(fit.sideways * 2 * pi / grid.perTurn * 1e5) / 1e5 + 0.0;
    });
    return median(coherences) < leastCoherence ? std::nullopt : std::optional(grid);
}

} // namespace rangeloom
