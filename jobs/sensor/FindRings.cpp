#include "jobs/sensor/FindRings.h"

#include "core/Simd.h"

#include "core/Portable.h"

#include <numeric>

namespace rl {
namespace {

constexpr double onBeam = 3e-4; // in t: about 0.02 degrees
constexpr int mostBeams = 256;  // that are looked for without a ring field
constexpr int leastRingPoints = 8;

float turnOf(float halfTurns) // in [0, 1)
{
    return halfTurns / 2 - std::floor(halfTurns / 2);
}

// +1 or -1 as the azimuth rises or falls along a ring; nothing unless neighbours in the file are neighbours
// on a ring.
std::optional<float> spinOf(const Polar& polar)
{
    int pairs = 0, level = 0, rising = 0, falling = 0;
    for (std::int64_t i = 1; i < polar.size; i += polar.size / 1009 + 1) {
        if (!polar.isValid(i) || !polar.isValid(i - 1))
            continue;
        const float step = polar.azimuth[i] - polar.azimuth[i - 1];
        ++pairs;
        level +=
            std::abs(polar.t[i] - polar.t[i - 1]) < 0.002f + 0.3f * std::abs(polar.v[i] - polar.v[i - 1]);
        rising += step > 0 && step < 0.06f;
        falling += step < 0 && step > -0.06f;
    }
    if (pairs < leastRingPoints || level < 0.8 * pairs || std::max(rising, falling) < 0.6 * pairs)
        return std::nullopt;
    return rising > falling ? 1.f : -1.f;
}

// The azimuth at which one ring ends and the next begins lies between the file's last point and its first.
float seamOf(const Polar& polar, float spin)
{
    std::int64_t first = 0, last = polar.size - 1;
    while (!polar.isValid(first))
        ++first;
    while (!polar.isValid(last))
        --last;
    constexpr float slack = 1e-4f;
    const float gap = turnOf(spin * (polar.azimuth[first] - polar.azimuth[last]));
    for (const float usual : {0.f, 1.f}) {
        const float after = turnOf(spin * (polar.azimuth[first] - usual) + slack);
        if (after < 0.8f && (after < 0.003f || (gap < 0.8f && after < gap + 0.003f)))
            return usual - spin * slack;
    }
    return polar.azimuth[first] - spin * (gap < 0.8f ? std::max(gap, slack) : slack);
}

// Renumbers the rings without those that are empty, or lie on the same line as another.
void dropRepeats(const Polar& polar, FoundRings& found)
{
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
                                    std::abs(other.offsetM - beam.offsetM) < 0.02;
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
double reassignStrays(const Polar& polar, FoundRings& found, double slackM)
{
    std::int64_t valid = 0, fitting = 0;
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (!polar.isValid(i))
            continue;
        const auto fits = [&] {
            return found.beams[found.rings.of[i]].miss(polar.t[i], polar.v[i]) < onBeam + slackM * polar.v[i];
        };
        if (!fits())
            found.rings.of[i] = std::uint16_t(nearestBeam(found.beams, polar.t[i], polar.v[i]));
        ++valid;
        fitting += fits();
    }
    found.beams = fitBeams(polar, found.rings);
    dropRepeats(polar, found);
    return double(fitting) / double(valid);
}

class ElevationHistogram {
public:
    static constexpr int bins = 9000; // of 0.02 degrees

    ElevationHistogram(const Polar& polar, float offsetM, std::int64_t step)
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
    const Polar& m_polar;
    float m_offsetM;
};

// Each run of bins with at least `least` points is a beam.
std::optional<FoundRings> ringsFromPeaks(const Polar& polar, const ElevationHistogram& histogram, int least)
{
    constexpr int widestBins = 40, gapBins = 2;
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
    constexpr double roundedCoordinatesM = 0.004;
    found.exact = reassignStrays(polar, found, roundedCoordinatesM) > 0.95;
    return found.exact ? std::optional(found) : std::nullopt;
}

} // namespace

double FoundRings::residualDeg() const
{
    std::vector<double> residuals;
    residuals.reserve(beams.size());
    for (const FittedBeam& beam : beams)
        residuals.push_back(beam.residual);
    return median(residuals) * 180 / pi;
}

const Field* ringField(const PointCloud& cloud)
{
    for (const char* name : {"ring", "channel", "laser_number", "laser_id"}) {
        if (const Field* field = findField(cloud.fields, name); field && field->count == 1)
            return field;
    }
    return nullptr;
}

std::optional<FoundRings> ringsFromField(const Polar& polar, const Field& field)
{
    constexpr int idLimit = 65536;
    FoundRings found{Rings(polar.size)};
    std::vector<int> ringOfId(idLimit, -1);
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (!polar.isValid(i))
            continue;
        const double id = field.at(i);
        if (!(id >= 0 && id < idLimit) || id != int(id) || found.ids.size() > limits::beams)
            return std::nullopt;
        if (ringOfId[int(id)] < 0) {
            ringOfId[int(id)] = found.rings.count++;
            found.ids.push_back(int(id));
        }
        found.rings.of[i] = std::uint16_t(ringOfId[int(id)]);
    }
    if (found.ids.empty() || found.ids.size() > limits::beams)
        return std::nullopt;
    found.beams = fitBeams(polar, found.rings);
    return found;
}

std::optional<FoundRings> ringsFromOrder(const Polar& polar)
{
    const std::optional<float> spin = spinOf(polar);
    if (!spin)
        return std::nullopt;
    const float seam = seamOf(polar, *spin);
    FoundRings found{Rings(polar.size)};
    const Buffer<float> turnAt(polar.size);
    vectorised([&] {
        std::transform(polar.azimuth.begin(), polar.azimuth.end(), turnAt.begin(),
                       [sign = *spin, seam](float azimuth) { return turnOf(sign * (azimuth - seam)); });
    });
    float before = -1;
    int turns = 0, last = 0, lastPoints = 0;
    for (std::int64_t i = 0; i < polar.size; ++i) {
        if (!polar.isValid(i))
            continue;
        // Points that jitter back across the seam take the turn back with them.
        if (const float step = turnAt[i] - before; (step < -0.25f || step > 0.95f) && before >= 0) {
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
    if (found.residualDeg() < onBeam * 180 / pi / 4)
        found.exact = reassignStrays(polar, found, 0.001) > 0.9999;
    return found;
}

std::optional<FoundRings> ringsFromElevations(const Polar& polar, bool searchOffset)
{
    const std::int64_t sparse = (polar.size / 1500) | 1;
    if (ElevationHistogram(polar, 0, sparse).sharpness * 4 * mostBeams >
            std::int64_t(std::pow(polar.size / sparse, 2)) ||
        polar.size < 3000) {
        if (auto found = ringsFromPeaks(polar, ElevationHistogram(polar, 0, 1), 1))
            return found;
    }
    if (!searchOffset)
        return std::nullopt;
    constexpr float stepM = 0.005f;
    std::pair<std::int64_t, float> best{0, 0};
    for (int step = -60; step <= 60; ++step)
        best = std::max(
            best, {ElevationHistogram(polar, float(step) * stepM, sparse).sharpness, float(step) * stepM});
    const ElevationHistogram histogram(polar, best.second, 1);
    const int peak = *std::max_element(histogram.counts.begin(), histogram.counts.end());
    for (const int share : {100, 20}) {
        if (auto found = ringsFromPeaks(polar, histogram, std::max(3, peak / share)))
            return found;
    }
    return std::nullopt;
}

} // namespace rl
