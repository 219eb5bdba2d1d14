#include "sensor/Sweep.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "sensor/FindRings.h"

#include <fmt/core.h>

#include <numeric>
#include <utility>

namespace rangeloom {
namespace {

constexpr int mostColumns = 16384;
constexpr double blurredDeg = 0.5; // motion correction bends rings by less; a map's are far worse

// The steps in azimuth, in half turns, between neighbours on a few of the rings.
std::vector<double> azimuthSteps(const PolarPoints& polar, const SharedArray<std::uint16_t>& rows, int count)
{
    constexpr double secondReturn = 2e-5; // two points this close came from one firing
    constexpr int sampledRings = 6;
    const int every = count / sampledRings + 1;
    std::vector<std::vector<float>> azimuths(count);
    std::vector<char> wanted(count);
    for (int row = every / 2; row < count; row += every)
        wanted[row] = 1;
    forEachRun(rows, polar.size, [&](int row, std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; wanted[row] && i < end; ++i) {
            if (polar.isValid(i))
                azimuths[row].push_back(polar.azimuth[i]);
        }
    });
    std::vector<double> steps;
    for (std::vector<float>& ring : azimuths) {
        std::sort(ring.begin(), ring.end());
        for (size_t i = 1; i < ring.size(); ++i) {
            if (ring[i] - ring[i - 1] > secondReturn)
                steps.push_back(ring[i] - ring[i - 1]);
        }
    }
    return steps;
}

enum class Spacing { Implausible, Uneven, Even };

Spacing azimuthSpacing(const PolarPoints& polar, const SharedArray<std::uint16_t>& rows, int count)
{
    constexpr double coarsestStep = 10.01 / 180; // no LiDAR fires less often than every 10 degrees
    constexpr double tolerance = 0.25, leastEvenShare = 0.35; // lost returns and jitter make the other steps
    const std::vector<double> steps = azimuthSteps(polar, rows, count);
    const double usual = median(steps);
    if (steps.empty() || usual > coarsestStep || usual < 2.0 / mostColumns)
        return Spacing::Implausible;
    const auto even = std::count_if(steps.begin(), steps.end(),
                                    [&](double step) { return std::abs(step / usual - 1) < tolerance; });
    return double(even) > leastEvenShare * double(steps.size()) ? Spacing::Even : Spacing::Uneven;
}

// Without a ring field, a mesh, a flat map or a thinned cloud can look like rings. Unlike a LiDAR's, their
// points are not evenly spaced in azimuth.
bool firesLikeALidar(const PolarPoints& polar, const FoundRings& found)
{
    const Spacing spacing = azimuthSpacing(polar, found.rings.of, found.rings.count);
    return spacing == Spacing::Even || (spacing == Spacing::Uneven && found.exact && found.rings.count > 1);
}

// Whether the rings are stored from the highest down, or from the lowest up.
bool runsOneWay(const std::vector<FittedBeam>& beams)
{
    int down = 0;
    for (size_t i = 1; i < beams.size(); ++i)
        down += beams[i].slope < beams[i - 1].slope;
    return beams.size() > 1 && std::min(down, int(beams.size()) - 1 - down) == 0;
}

std::optional<Sweep> assemble(const PolarPoints& polar, FoundRings found, std::string source)
{
    std::vector<int> order(found.beams.size()), rowOf(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return found.beams[a].slope > found.beams[b].slope; });
    Sweep sweep{std::move(source), {}, {}, found.residualDeg(), found.rings.of, polar};
    for (const int ring : order) {
        rowOf[ring] = int(sweep.beams.size());
        Beam& beam = sweep.beams.emplace_back(found.beams[ring].rounded());
        if (!(std::abs(beam.elevationDeg) <= limits::beamElevationDeg))
            return std::nullopt;
        if (!found.ids.empty())
            beam.ring = found.ids[ring];
        sweep.typicalRhoM.push_back(1 / found.beams[ring].typicalV);
    }
    if (!std::is_sorted(rowOf.begin(), rowOf.end()))
        renumber(found.rings, rowOf);
    return sweep;
}

// Pairs the sweep's beams with the model's, keeping their order, at the least sum of `cost`.
template <class Cost>
std::vector<int> alignInOrder(int own, int theirs, const Cost& cost)
{
    const int spare = theirs - own;
    std::vector<std::vector<double>> best(own, std::vector<double>(spare + 1));
    for (int i = 0; i < own; ++i) {
        double before = i == 0 ? 0 : INFINITY;
        for (int skipped = 0; skipped <= spare; ++skipped) {
            before = i == 0 ? 0 : std::min(before, best[i - 1][skipped]);
            best[i][skipped] = before + cost(i, i + skipped);
        }
    }
    std::vector<int> match(own);
    for (int i = own - 1, skipped = spare; i >= 0; --i) {
        skipped = int(std::min_element(best[i].begin(), best[i].begin() + skipped + 1) - best[i].begin());
        match[i] = i + skipped;
    }
    return match;
}

} // namespace

int Sweep::width() const
{
    const double usual = median(azimuthSteps(polar, rows, int(beams.size())));
    if (usual == 0)
        return SensorModel().width;
    const auto widthAt = [&](double factor) {
        return int(std::clamp(std::round(factor * 2 / usual), 1.0, double(mostColumns)));
    };
    const auto hiddenAt = [&](int columns) {
        std::vector<char> taken(beams.size() * columns);
        const float half = 0.5f * float(columns);
        std::int64_t hidden = 0;
        for (std::int64_t i = 0; i < polar.size; ++i) {
            if (polar.isValid(i))
                hidden += std::exchange(
                    taken[rows[i] * columns + std::min(int(half - polar.azimuth[i] * half), columns - 1)], 1);
        }
        return hidden;
    };
    // Firings jitter, so a few spare columns save points, while many would only bring empty stripes. The
    // narrowest width is taken that hides at most 0.8% of the points more than the widest does.
    constexpr double widest = 1.1;
    constexpr std::int64_t pointsPerExtraHidden = 125;
    const std::int64_t fewest = hiddenAt(widthAt(widest));
    for (const double factor : {1.0, 1.02, 1.05}) {
        if (hiddenAt(widthAt(factor)) <= fewest + std::min(fewest, polar.size / pointsPerExtraHidden))
            return widthAt(factor);
    }
    return widthAt(widest);
}

bool Sweep::firesEvenly() const
{
    return azimuthSpacing(polar, rows, int(beams.size())) == Spacing::Even;
}

SharedArray<std::uint16_t> Sweep::rowsIn(const SensorModel& model) const
{
    const int own = int(beams.size());
    if (own > model.height)
        return {};
    const auto apartDeg = [&](int i, int row) {
        return std::abs(beams[i].elevationDegAt(typicalRhoM[i]) -
                        model.beams[row].elevationDegAt(typicalRhoM[i]));
    };
    std::vector<int> match;
    for (const Beam& beam : beams) {
        const auto same = std::find_if(model.beams.begin(), model.beams.end(),
                                       [&](const Beam& b) { return b.ring && b.ring == beam.ring; });
        if (same != model.beams.end())
            match.push_back(int(same - model.beams.begin()));
    }
    if (std::ssize(match) < own)
        match = alignInOrder(own, model.height, apartDeg);
    const double spacingDeg = (model.fovUpDeg - model.fovDownDeg) / model.height;
    // Any one beam may be two rows off, and all of them half a row on average. The fit of a tilted sweep is
    // less certain by about its residual.
    const double mostDeg = 2 * spacingDeg + 2 * residualDeg, meanDeg = 0.5 * spacingDeg + residualDeg;
    double sumDeg = 0;
    for (int i = 0; i < own; ++i) {
        sumDeg += apartDeg(i, match[i]);
        if (apartDeg(i, match[i]) > mostDeg || sumDeg > meanDeg * own)
            return {};
    }
    if (own == model.height && std::is_sorted(match.begin(), match.end()))
        return rows;
    SharedArray<std::uint16_t> result(rows.size());
    std::transform(rows.begin(), rows.end(), result.begin(),
                   [&](int row) { return std::uint16_t(match[row]); });
    return result;
}

std::optional<Sweep> findSweep(const PointCloud& cloud, const Pose& sensor, RingField trust)
{
    if (cloud.size == 0 || cloud.size > limits::sweepPoints)
        return std::nullopt;
    const PolarPoints polar(cloud, sensor);
    if (const Field* field = ringField(cloud)) {
        const auto found = ringsFromField(polar, *field);
        if (found &&
            (trust == RingField::Required || (found->residualDeg() < blurredDeg &&
                                              cloud.size <= std::int64_t(mostColumns) * found->rings.count)))
            return assemble(polar, *found, fmt::format("the field {}", excerpt(field->name)));
    }
    auto ordered = ringsFromOrder(polar);
    if (ordered &&
        !((ordered->exact || (ordered->residualDeg() < blurredDeg && runsOneWay(ordered->beams))) &&
          firesLikeALidar(polar, *ordered)))
        ordered.reset();
    if (!ordered || !ordered->exact) {
        const auto found =
            ringsFromElevations(polar, ordered ? BeamOrigin::AtSensor : BeamOrigin::AboveOrBelow);
        if (found && firesLikeALidar(polar, *found))
            return assemble(polar, *found, "the points' elevations");
    }
    return ordered ? assemble(polar, *ordered, "the order of the points") : std::nullopt;
}

} // namespace rangeloom
