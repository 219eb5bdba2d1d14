#include "sensor/BlurredRings.h"

#include "sensor/FiringSteps.h"

#include <numeric>
#include <utility>

namespace rangeloom {
namespace {

constexpr int elevationBins = 9000; // of 0.02 degrees

// With a triangle that reaches this many bins to each side.
std::vector<double> smoothed(const std::vector<double>& counts, int reach)
{
    std::vector<double> result(counts.size());
    for (int bin = 0; bin < elevationBins; ++bin) {
        for (int k = std::max(0, bin - reach);
             counts[bin] > 0 && k <= std::min(elevationBins - 1, bin + reach); ++k)
            result[k] += counts[bin] * (1 - std::abs(k - bin) / (reach + 1.0));
    }
    return result;
}

// The hill of each bin. A hill ends in a valley that is far lower than both its top and the next one's.
std::vector<int> hillsOf(const std::vector<double>& heights)
{
    constexpr double deep = 0.3, lowestTop = 8;
    std::vector<int> hills(heights.size());
    double top = 0;
    for (int bin = 0, valley = 0, hill = 0; bin < elevationBins; ++bin) {
        if (heights[bin] >= lowestTop && top >= lowestTop &&
            heights[valley] < deep * std::min(top, heights[bin])) {
            int end = valley; // of a flat valley, whose middle is the border
            while (heights[end + 1] == heights[valley])
                ++end;
            std::fill(hills.begin() + (valley + end) / 2, hills.begin() + bin, ++hill);
            top = 0;
        }
        if (heights[bin] > top || heights[bin] < heights[valley])
            valley = bin;
        top = std::max(top, heights[bin]);
        hills[bin] = hill;
    }
    return hills;
}

// A hill of two beams has two points for each firing, and two hills of one beam take turns.
bool hasOnePointAFiring(const PolarPoints& polar, const FoundRings& found)
{
    constexpr double mostCrowdedShare = 0.25, mostBlurPerSpacing = 0.15;
    constexpr double leastTogetherShare =
        0.2; // a beam that points at the sky still meets what the one below it does
    const FiringSteps steps(polar, found.rings.of, found.rings.count);
    const double spacingDeg =
        (found.beams.back().rounded().elevationDeg - found.beams.front().rounded().elevationDeg) /
        found.rings.count;
    if (steps.spacing() != Spacing::Even || found.residualDeg() > mostBlurPerSpacing * spacingDeg)
        return false;
    const int firings = int(2 / steps.usual()) + 1;
    std::vector<char> taken(size_t(found.rings.count) * firings);
    std::vector<double> crowded(found.rings.count);
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (const int ring = found.rings.of[i]; polar.isValid(i))
            crowded[ring] += std::exchange(
                taken[ring * firings + int((polar.azimuth[i] + 1) / 2 * float(firings - 1))], 1);
    }
    for (int ring = 0; ring < found.rings.count; ++ring) {
        if (crowded[ring] > mostCrowdedShare * double(found.beams[ring].points))
            return false;
        if (ring == 0)
            continue;
        const auto row = taken.begin() + std::int64_t(ring) * firings;
        const int together = std::inner_product(row, row + firings, row - firings, 0);
        if (together <
            leastTogetherShare * double(std::min(found.beams[ring].points, found.beams[ring - 1].points)))
            return false;
    }
    return true;
}

} // namespace

std::optional<FoundRings> ringsFromBlurredElevations(const PolarPoints& polar)
{
    constexpr int fewestBeams = 4, mostBeams = 256;
    constexpr float nearestV = 0.5f; // within 2 m, elevations are too uncertain to make a hill
    std::vector<std::int16_t> bins(polar.size);
    std::vector<double> counts(elevationBins), farCounts(elevationBins);
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (polar.isValid(i)) {
            bins[i] = std::int16_t(
                std::clamp(int(elevationBins * (std::atan(polar.t[i]) / pi + 0.5)), 0, elevationBins - 1));
            ++(polar.v[i] < nearestV ? farCounts : counts)[bins[i]];
        }
    }
    if (std::accumulate(farCounts.begin(), farCounts.end(), 0.0) >
        std::accumulate(counts.begin(), counts.end(), 0.0))
        counts = farCounts;
    else
        std::transform(counts.begin(), counts.end(), farCounts.begin(), counts.begin(), std::plus());
    // The broadest first, since a finer one may split a beam's hill.
    for (const int reach : {40, 16, 6, 2}) {
        const std::vector<int> hills = hillsOf(smoothed(counts, reach));
        if (hills.back() + 1 < fewestBeams || hills.back() >= mostBeams)
            continue;
        FoundRings found{Rings(polar.size)};
        found.rings.count = hills.back() + 1;
        for (std::int64_t i = 0; i < polar.size; ++i)
            found.rings.of[i] = polar.isValid(i) ? std::uint16_t(hills[bins[i]]) : 0;
        found.beams = fitBeams(polar, found.rings);
        if (hasOnePointAFiring(polar, found))
            return found;
    }
    return std::nullopt;
}

} // namespace rangeloom
