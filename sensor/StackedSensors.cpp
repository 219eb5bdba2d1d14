#include "sensor/StackedSensors.h"

#include "core/Limits.h"

namespace rangeloom {
namespace {

using RingPoints = std::vector<std::int32_t>; // in the order of their azimuths

// Ring k becomes ring 2k for its lower points and 2k + 1 for those above their neighbours in azimuth, and
// each point then takes the nearer of the two beams.
FoundRings halved(const PolarPoints& polar, const std::vector<RingPoints>& rings)
{
    constexpr size_t neighbours = 8;
    constexpr int rounds = 2;
    FoundRings halves{Rings(polar.size)};
    halves.rings.count = 2 * int(rings.size());
    for (size_t ring = 0; ring < rings.size(); ++ring) {
        const RingPoints& points = rings[ring];
        for (size_t first = 0; first < points.size(); first += neighbours) {
            const size_t end = std::min(points.size(), first + neighbours);
            double meanT = 0;
            for (size_t k = first; k < end; ++k)
                meanT += polar.t[points[k]] / double(end - first);
            for (size_t k = first; k < end; ++k)
                halves.rings.of[points[k]] = std::uint16_t(2 * ring + (polar.t[points[k]] > meanT));
        }
    }
    for (int round = 0; round < rounds; ++round) {
        halves.beams = fitBeams(polar, halves.rings);
        for (size_t ring = 0; ring < rings.size(); ++ring) {
            for (const std::int32_t i : rings[ring]) {
                const auto miss = [&](size_t half) {
                    return halves.beams[2 * ring + half].miss(polar.t[i], polar.v[i]);
                };
                halves.rings.of[i] = std::uint16_t(2 * ring + (miss(1) < miss(0)));
            }
        }
    }
    halves.beams = fitBeams(polar, halves.rings);
    return halves;
}

// Any noisy ring fits two beams somewhat better than one, and a tilted one does so side by side. Two sensors'
// points fit far better, and alternate along the ring.
bool isTwoRings(const PolarPoints& polar, const RingPoints& points, const FittedBeam& whole,
                const FoundRings& halves)
{
    constexpr double farBetter = 2.5, leastAlternating = 0.3;
    double asOne = 0, asTwo = 0, alternations = 0;
    for (size_t k = 0; k < points.size(); ++k) {
        const std::int32_t i = points[k];
        asOne += whole.miss(polar.t[i], polar.v[i]);
        asTwo += halves.beams[halves.rings.of[i]].miss(polar.t[i], polar.v[i]);
        alternations += k > 0 && halves.rings.of[i] != halves.rings.of[points[k - 1]];
    }
    const auto count = double(points.size());
    return asOne > onBeam * count && asOne > farBetter * asTwo && alternations > leastAlternating * count;
}

// Whether a good part of the points lie off their beams, as a sample shows.
bool fitsPoorly(const PolarPoints& polar, const FoundRings& found)
{
    constexpr std::int64_t samples = 509;
    constexpr double mostOffBeam = 0.2;
    double valid = 0, off = 0;
    for (std::int64_t i = 0; i < polar.size; i += polar.size / samples | 1) {
        valid += polar.isValid(i);
        off += polar.isValid(i) && !found.beams[found.rings.of[i]].holds(polar.t[i], polar.v[i], 0);
    }
    return off > mostOffBeam * valid;
}

// Whether neighbours on a ring differ far more in elevation than they would on one beam. It saves the work of
// splitting a sweep that is only tilted, or corrected for motion.
bool zigzags(const PolarPoints& polar, const RingPoints& points, const FittedBeam& beam)
{
    const auto above = [&](std::int32_t i) { return polar.t[i] - beam.slope - beam.offsetM * polar.v[i]; };
    double misses = 0, steps = 0;
    for (size_t k = 1; k < points.size(); ++k) {
        misses += std::abs(above(points[k]));
        steps += std::abs(above(points[k]) - above(points[k - 1]));
    }
    return steps > misses / 2;
}

} // namespace

bool splitStackedRings(const PolarPoints& polar, FoundRings& found)
{
    if (2 * found.rings.count > limits::beams || !fitsPoorly(polar, found))
        return false;
    std::vector<RingPoints> rings(found.rings.count);
    for (std::int32_t i = 0; i < polar.size; ++i) {
        if (polar.isValid(i))
            rings[found.rings.of[i]].push_back(i);
    }
    const auto sortByAzimuth = [&](RingPoints& points) {
        std::stable_sort(points.begin(), points.end(),
                         [&](int a, int b) { return polar.azimuth[a] < polar.azimuth[b]; });
    };
    const auto fullest =
        std::max_element(rings.begin(), rings.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
    sortByAzimuth(*fullest);
    if (!zigzags(polar, *fullest, found.beams[fullest - rings.begin()]))
        return false;
    std::for_each(rings.begin(), rings.end(), sortByAzimuth);

    FoundRings halves = halved(polar, rings);
    std::vector<int> number;
    int count = 0;
    for (size_t ring = 0; ring < rings.size(); ++ring) {
        number.push_back(count);
        count += isTwoRings(polar, rings[ring], found.beams[ring], halves);
        number.push_back(count++);
    }
    if (2 * count < 3 * found.rings.count) // half of the rings must be double
        return false;
    renumber(halves.rings, number);
    found = {halves.rings, fitBeams(polar, halves.rings)};
    return true;
}

} // namespace rangeloom
