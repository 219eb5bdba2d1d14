#include "sensor/FindRings.h"

#include "core/Simd.h"
#include "sensor/StrayRings.h"

#include <numeric>

namespace rangeloom {
namespace {

// Azimuths are in half turns, and t and v are as in BeamFit.h.
constexpr int mostBeams = 256;     // that are looked for without a ring field
constexpr int leastRingPoints = 8; // fewer are strays, not a ring

float turnOf(float halfTurns) // in [0, 1)
{
    return halfTurns / 2 - std::floor(halfTurns / 2);
}

// +1 if the azimuth rises from each point of the file to the next, and -1 if it falls. Nothing unless the
// points are stored ring after ring.
std::optional<float> spinOf(const PolarPoints& polar)
{
    constexpr std::int64_t sampledPairs = 1009; // a prime, so as not to fall in step with the beams
    constexpr float sameRingT = 0.002f;         // 0.1 degrees: about the closest that two beams lie
    constexpr float beamOffsetM = 0.3f;         // with an offset, t changes along a ring as v does
    constexpr float nextFiring = 0.06f;         // 11 degrees: the coarsest sensors fire every 10
    constexpr double leastLevelShare = 0.8,
                     leastTurningShare = 0.6; // gaps and second returns break the pattern
    int pairs = 0, level = 0, rising = 0, falling = 0;
    for (std::int64_t i = 1; i < polar.size; i += polar.size / sampledPairs + 1) {
        if (!polar.isValid(i) || !polar.isValid(i - 1))
            continue;
        const float step = polar.azimuth[i] - polar.azimuth[i - 1];
        ++pairs;
        level +=
            std::abs(polar.t[i] - polar.t[i - 1]) < sameRingT * std::max(1.f, polar.t[i] * polar.t[i]) +
                                                        beamOffsetM * std::abs(polar.v[i] - polar.v[i - 1]);
        rising += step > 0 && step < nextFiring;
        falling += step < 0 && step > -nextFiring;
    }
    if (pairs < leastRingPoints || level < leastLevelShare * pairs ||
        std::max(rising, falling) < leastTurningShare * pairs)
        return std::nullopt;
    return rising > falling ? 1.f : -1.f;
}

// The azimuth at which one ring ends and the next begins. It lies between the file's last point and its
// first. Most sensors start straight ahead or straight behind, so those are tried first.
float seamOf(const PolarPoints& polar, float spin)
{
    std::int64_t first = 0, last = polar.size - 1;
    while (!polar.isValid(first))
        ++first;
    while (!polar.isValid(last))
        --last;
    constexpr float slack = 1e-4f;     // so that a point exactly on the seam starts a ring
    constexpr float nearSeam = 0.003f; // in turns: about one degree
    constexpr float widestGap = 0.8f;  // in turns: a wider gap is really a small overlap
    const float gap = turnOf(spin * (polar.azimuth[first] - polar.azimuth[last]));
    for (const float usual : {0.f, 1.f}) {
        const float after = turnOf(spin * (polar.azimuth[first] - usual) + slack);
        if (after < widestGap && (after < nearSeam || (gap < widestGap && after < gap + nearSeam)))
            return usual - spin * slack;
    }
    return polar.azimuth[first] - spin * (gap < widestGap ? std::max(gap, slack) : slack);
}

// Renumbers the rings without those that are empty, or lie on the same line as another.
void dropRepeats(const PolarPoints& polar, FoundRings& found)
{
    constexpr double sameOffsetM = 0.02; // above the noise of a fitted offset
    std::vector<int> number(found.beams.size());
    int next = 0;
    for (size_t i = 0; i < found.beams.size(); ++i) {
        const FittedBeam& beam = found.beams[i];
        const auto v = float(beam.typicalV);
        const auto same =
            std::find_if(found.beams.begin(), found.beams.begin() + std::int64_t(i),
                         [&](const FittedBeam& other) {
                             return other.points > 0 &&
                                    other.miss(float(beam.slope + beam.offsetM * v), v) < onBeam &&
                                    std::abs(other.offsetM - beam.offsetM) < sameOffsetM;
                         }) -
            found.beams.begin();
        number[i] = beam.points == 0 ? 0 : size_t(same) < i ? number[same] : next++;
    }
    if (next < found.rings.count) {
        renumber(found.rings, number);
        found.beams = fitBeams(polar, found.rings);
    }
}

// Moves the points that are off their beam to the nearest. Returns the share that then lie on one.
double reassignStrays(const PolarPoints& polar, FoundRings& found, double slackM)
{
    std::int64_t valid = 0, fitting = 0;
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (!polar.isValid(i))
            continue;
        const auto fits = [&] {
            return found.beams[found.rings.of[i]].holds(polar.t[i], polar.v[i], slackM);
        };
        if (!fits())
            found.rings.of[i] = std::uint16_t(nearestBeam(found.beams, polar.t[i], polar.v[i]));
        // Near returns that stray by a few millimetres are no evidence either way.
        const bool fitsNow = fits(),
                   excused = !fitsNow && polar.isWithin(i, strayRangeM) &&
                             found.beams[found.rings.of[i]].holds(polar.t[i], polar.v[i], strayMissM);
        valid += !excused;
        fitting += fitsNow;
    }
    found.beams = fitBeams(polar, found.rings);
    dropRepeats(polar, found);
    return double(fitting) / double(valid);
}

class ElevationHistogram {
public:
    static constexpr int bins = 9000; // of 0.02 degrees

    ElevationHistogram(const PolarPoints& polar, float offsetM, std::int64_t step)
        : m_polar(polar), m_offsetM(offsetM)
    {
        for (std::int64_t i = 0; i < polar.size; i += step) {
            if (polar.isValid(i))
                sharpness += counts[binOf(i)]++;
        }
    }

    int binOf(std::int64_t i) const
    {
        return std::clamp(
            int(float(bins / pi) * std::atan(m_polar.t[i] - m_offsetM * m_polar.v[i]) + 0.5f * bins), 0,
            bins - 1);
    }

    std::vector<int> counts = std::vector<int>(bins);
    std::int64_t sharpness = 0; // pairs of points that share a bin

private:
    const PolarPoints& m_polar;
    float m_offsetM;
};

// Each run of bins with at least `least` points is a beam.
std::optional<FoundRings> ringsFromPeaks(const PolarPoints& polar, const ElevationHistogram& histogram,
                                         int least)
{
    constexpr int widestBins = 40; // 0.8 degrees: a wider run is a surface, not a beam
    constexpr int gapBins = 2;     // rounding can leave a bin empty inside one beam
    std::vector<std::pair<int, int>> runs;
    for (int bin = 0; bin < ElevationHistogram::bins; ++bin) {
        if (histogram.counts[bin] < least)
            continue;
        if (runs.empty() || bin - runs.back().second > gapBins)
            runs.emplace_back(bin, bin);
        runs.back().second = bin;
        if (bin - runs.back().first > widestBins || runs.size() > mostBeams)
            return std::nullopt;
    }
    if (runs.empty() || std::accumulate(histogram.counts.begin(), histogram.counts.end(), 0) <
                            leastRingPoints * std::ssize(runs))
        return std::nullopt;
    std::vector<std::uint16_t> ringOfBin(ElevationHistogram::bins);
    for (int bin = 0, run = 0; bin < ElevationHistogram::bins; ++bin) {
        run += run + 1 < std::ssize(runs) && 2 * bin > runs[run].second + runs[run + 1].first;
        ringOfBin[bin] = std::uint16_t(run);
    }
    FoundRings found{Rings(polar.size)};
    found.rings.count = int(runs.size());
    for (std::int64_t i = 0; i < polar.size; ++i)
        found.rings.of[i] = polar.isValid(i) ? ringOfBin[histogram.binOf(i)] : 0;
    found.beams = fitBeams(polar, found.rings);
    constexpr double roundedCoordinatesM = 0.004; // Ouster's and Hesai's ranges come in these steps
    constexpr double leastOnBeams = 0.95;
    found.exact = reassignStrays(polar, found, roundedCoordinatesM) > leastOnBeams;
    if (!found.exact)
        return std::nullopt;
    mergeStrayRings(polar, found);
    return found;
}

} // namespace

std::optional<FoundRings> ringsFromOrder(const PolarPoints& polar)
{
    const std::optional<float> spin = spinOf(polar);
    if (!spin)
        return std::nullopt;
    const float seam = seamOf(polar, *spin);
    FoundRings found{Rings(polar.size)};
    const SharedArray<float> turnAt(polar.size);
    vectorised([&] {
        std::transform(polar.azimuth.begin(), polar.azimuth.end(), turnAt.begin(),
                       [sign = *spin, seam](float azimuth) { return turnOf(sign * (azimuth - seam)); });
    });
    float before = -1;
    int turns = 0, last = 0, lastPoints = 0;
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (!polar.isValid(i))
            continue;
        // A new ring starts where the azimuth falls back. If jitter carries a point back across the seam, the
        // step is nearly a whole turn forward, and undoes that.
        constexpr float newRingStep = -0.25f, jitterStep = 0.95f;
        if (const float step = turnAt[i] - before; (step < newRingStep || step > jitterStep) && before >= 0) {
            turns += step < 0 ? 1 : -1;
            if (turns >= mostBeams)
                return std::nullopt;
            lastPoints = turns > last ? 0 : lastPoints;
            last = std::max(last, turns);
        }
        before = turnAt[i];
        found.rings.of[i] = std::uint16_t(std::max(turns, 0));
        lastPoints += turns == last;
    }
    found.rings.count = last + 1;
    if (last > 0 &&
        lastPoints < leastRingPoints) { // a few points past the last seam are the end of the last ring
        std::replace(found.rings.of.begin(), found.rings.of.end(), last, last - 1);
        --found.rings.count;
    }
    found.beams = fitBeams(polar, found.rings);
    // In a raw sweep, points that the seam put on the wrong ring can be found by their elevation.
    constexpr double rawResidualDeg = onBeam * 180 / pi / 4, rawRoundingM = 0.001, allOnBeams = 0.9999;
    if (found.residualDeg() < rawResidualDeg)
        found.exact = reassignStrays(polar, found, rawRoundingM) > allOnBeams;
    return found;
}

std::optional<FoundRings> ringsFromElevations(const PolarPoints& polar, BeamOrigin origin)
{
    // A sample tells cheaply whether the elevations have peaks at all. With N beams, one pair of points in 2N
    // shares a bin; half of that is asked for. The step is odd, so that it visits every beam.
    constexpr std::int64_t sampledPoints = 1500;
    const std::int64_t sparse = (polar.size / sampledPoints) | 1;
    if (ElevationHistogram(polar, 0, sparse).sharpness * 4 * mostBeams >
            std::int64_t(std::pow(polar.size / sparse, 2)) ||
        polar.size < 2 * sampledPoints) {
        if (auto found = ringsFromPeaks(polar, ElevationHistogram(polar, 0, 1), 1))
            return found;
    }
    if (origin == BeamOrigin::AtSensor)
        return std::nullopt;
    constexpr float stepM = 0.005f;
    constexpr int steps = 60; // to 0.3 m above and below
    std::pair<std::int64_t, float> best{0, 0};
    for (int step = -steps; step <= steps; ++step)
        best = std::max(
            best, {ElevationHistogram(polar, float(step) * stepM, sparse).sharpness, float(step) * stepM});
    const ElevationHistogram histogram(polar, best.second, 1);
    const int peak = *std::max_element(histogram.counts.begin(), histogram.counts.end());
    // Bins under a hundredth of the peak are taken for noise, and if that fails, those under a twentieth.
    for (const int share : {100, 20}) {
        if (auto found = ringsFromPeaks(polar, histogram, std::max(3, peak / share)))
            return found;
    }
    return std::nullopt;
}

} // namespace rangeloom
