#include "jobs/sensor/Sweep.h"

#include "core/Portable.h"
#include "jobs/sensor/FindRings.h"

#include <numeric>

namespace rl {
namespace {

constexpr int mostColumns = 16384;
constexpr double blurredDeg = 0.5; // motion correction bends rings by less; a map's are far worse

// The steps in azimuth, in half turns, between neighbours on a few of the rings.
std::vector<double> azimuthSteps(const Polar& polar, const Buffer<std::uint16_t>& rows, int count)
{
    constexpr double secondReturn = 2e-5;
    const int every = count / 6 + 1;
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

// Without a ring field, a mesh, a flat map or a thinned cloud can pass for rings. Their azimuths give them
// away.
bool firesLikeALidar(const Polar& polar, const FoundRings& found)
{
    const std::vector<double> steps = azimuthSteps(polar, found.rings.of, found.rings.count);
    const double usual = median(steps);
    if (steps.empty() || usual > 10.01 / 180 || usual < 2.0 / mostColumns)
        return false;
    const auto regular = std::count_if(steps.begin(), steps.end(),
                                       [&](double step) { return std::abs(step / usual - 1) < 0.25; });
    return (found.exact && found.rings.count > 1) || double(regular) > 0.35 * double(steps.size());
}

bool runsOneWay(const std::vector<FittedBeam>& beams)
{
    int down = 0;
    for (size_t i = 1; i < beams.size(); ++i)
        down += beams[i].slope < beams[i - 1].slope;
    return beams.size() > 1 && std::min(down, int(beams.size()) - 1 - down) == 0;
}

std::optional<Sweep> assemble(const Polar& polar, FoundRings found, std::string source)
{
    std::vector<int> order(found.beams.size()), rowOf(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return found.beams[a].slope > found.beams[b].slope; });
    Sweep sweep{std::move(source), {}, {}, found.rings.of, polar};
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
        return int(settings::width.initial);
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
    // Firings jitter, so a few spare columns save points; many would only bring empty stripes.
    const std::int64_t fewest = hiddenAt(widthAt(1.1));
    for (const double factor : {1.0, 1.02, 1.05}) {
        if (hiddenAt(widthAt(factor)) <= fewest + std::min(fewest, polar.size / 125))
            return widthAt(factor);
    }
    return widthAt(1.1);
}

Buffer<std::uint16_t> Sweep::rowsIn(const SensorModel& model) const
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
    double sumDeg = 0;
    for (int i = 0; i < own; ++i) {
        sumDeg += apartDeg(i, match[i]);
        if (apartDeg(i, match[i]) > 2 * spacingDeg || sumDeg > 0.5 * spacingDeg * own)
            return {};
    }
    if (own == model.height && std::is_sorted(match.begin(), match.end()))
        return rows;
    Buffer<std::uint16_t> result(rows.size());
    std::transform(rows.begin(), rows.end(), result.begin(),
                   [&](int row) { return std::uint16_t(match[row]); });
    return result;
}

std::optional<Sweep> findSweep(const PointCloud& cloud, const Pose& sensor, bool insist)
{
    if (cloud.size == 0 || cloud.size > limits::sweepPoints)
        return std::nullopt;
    const Polar polar(cloud, sensor);
    if (const Field* field = ringField(cloud)) {
        const auto found = ringsFromField(polar, *field);
        if (found && (insist || (found->residualDeg() < blurredDeg &&
                                 cloud.size <= std::int64_t(mostColumns) * found->rings.count)))
            return assemble(polar, *found, fmt::format("the field {}", excerpt(field->name)));
    }
    auto ordered = ringsFromOrder(polar);
    if (ordered &&
        !((ordered->exact || (ordered->residualDeg() < blurredDeg && runsOneWay(ordered->beams))) &&
          firesLikeALidar(polar, *ordered)))
        ordered.reset();
    if (!ordered || !ordered->exact) {
        const auto found = ringsFromElevations(polar, !ordered);
        if (found && firesLikeALidar(polar, *found))
            return assemble(polar, *found, "the points' elevations");
    }
    return ordered ? assemble(polar, *ordered, "the order of the points") : std::nullopt;
}

} // namespace rl
