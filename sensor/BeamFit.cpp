#include "sensor/BeamFit.h"

#include "core/Simd.h"

#include <glm/trigonometric.hpp>

#include <numeric>

namespace rangeloom {
namespace {

struct Sample {
    double t, v;
};

struct Line {
    double meanT = 0, meanV = 0, offset = 0;
    double offsetError = INFINITY;

    double miss(const Sample& sample) const
    {
        return std::abs(sample.t - meanT - offset * (sample.v - meanV));
    }
};

Line leastSquares(const std::vector<Sample>& samples)
{
    Line line;
    const auto n = double(samples.size());
    for (const Sample& sample : samples) {
        line.meanT += sample.t / n;
        line.meanV += sample.v / n;
    }
    double tt = 0, tv = 0, vv = 0;
    for (const Sample& sample : samples) {
        const double t = sample.t - line.meanT, v = sample.v - line.meanV;
        tt += t * t, tv += t * v, vv += v * v;
    }
    if (samples.size() >= 4 && vv > 0) {
        line.offset = tv / vv;
        // The usual error would shrink with the number of points. This does not, because motion correction
        // bends a whole ring, so its points' errors are not independent.
        line.offsetError = std::sqrt((std::max(0.0, tt - tv * line.offset) + 1e-12 * n) / vv);
    }
    return line;
}

double medianMiss(const Line& line, const std::vector<Sample>& samples)
{
    std::vector<double> misses;
    misses.reserve(samples.size());
    for (const Sample& sample : samples)
        misses.push_back(line.miss(sample));
    return median(std::move(misses));
}

Line robustLine(std::vector<Sample>& samples)
{
    // Motion correction throws the points on the vehicle itself far off their beam.
    constexpr double vehicleRadiusM = 2.5;
    constexpr int fewestFarSamples = 12;
    const auto near = [](const Sample& sample) { return sample.v > 1 / vehicleRadiusM; };
    if (std::ssize(samples) - std::count_if(samples.begin(), samples.end(), near) >= fewestFarSamples)
        std::erase_if(samples, near);
    Line line = leastSquares(samples);
    for (int round = 0; round < 2; ++round) {
        constexpr double outlierMedians = 4, roundingInT = 1e-5; // four medians are 2.7 standard deviations
        const double limit = outlierMedians * medianMiss(line, samples) + roundingInT;
        if (std::erase_if(samples, [&](const Sample& sample) { return line.miss(sample) > limit; }) == 0)
            break;
        line = leastSquares(samples);
    }
    return line;
}

// The points of a ring that meets only flat ground all have one range, so its offset and its angle cannot be
// told apart. Starting from the ring whose offset is best known, each offset is therefore pulled toward its
// neighbour's, the more so the less certain it is.
void borrowOffsets(std::vector<Line>& lines)
{
    std::vector<Line*> order;
    order.reserve(lines.size());
    for (Line& line : lines)
        order.push_back(&line);
    std::sort(order.begin(), order.end(), [](const Line* a, const Line* b) { return a->meanT < b->meanT; });
    const auto pull = [](Line& line, double prior, double priorError) {
        constexpr double largestOffsetM = 0.5;
        const double trust = 1 / (1 + std::pow(line.offsetError / priorError, 2));
        line.offset = std::clamp(prior + trust * (line.offset - prior), -largestOffsetM, largestOffsetM);
    };
    const auto best = std::min_element(order.begin(), order.end(),
                                       [](auto* a, auto* b) { return a->offsetError < b->offsetError; }) -
                      order.begin();
    constexpr double anyOffsetM = 0.1,
                     neighbourM = 0.01; // how far offsets lie from zero, and from each other
    pull(*order[best], 0, anyOffsetM);
    for (auto i = best + 1; i < std::ssize(order); ++i)
        pull(*order[i], order[i - 1]->offset, neighbourM);
    for (auto i = best - 1; i >= 0; --i)
        pull(*order[i], order[i + 1]->offset, neighbourM);
}

} // namespace

PolarPoints::PolarPoints(const PointCloud& cloud, const Pose& sensor)
    : size(cloud.size), azimuth(size), t(size), v(size)
{
    vectorised([&] {
        const SensorFrame frame = frameOf(sensor, cloud.origin);
        const PointArrays points = cloud.arrays();
        float *azimuths = azimuth.data(), *slopes = t.data(), *inverses = v.data();
#ifndef __clang__
#pragma GCC ivdep // the six arrays do not overlap
#endif
        for (std::int64_t i = 0; i < points.count; ++i) {
            const Vec3 p = frame(points[i]);
            const float squared = squaredRangeOf(p);
            const bool valid = (squared > atSensorSquared) & (squared < 1e30f);
            const float inverse = 1 / greater(sqrtf(fmaf(p.x, p.x, p.y * p.y)), 1e-9f);
            azimuths[i] = SplitAtan2(p.y, p.x).halfTurns();
            slopes[i] = valid ? p.z * inverse : notANumber;
            inverses[i] = inverse;
        }
    });
}

Rings::Rings(std::int64_t points) : of(blocksFor(points) * blockPoints, 0) {}

Beam FittedBeam::rounded() const
{
    return {std::round(glm::degrees(std::atan(slope)) * 1e4) / 1e4 + 0.0,
            std::round(offsetM * 1e4) / 1e4 + 0.0};
}

std::vector<FittedBeam> fitBeams(const PolarPoints& polar, const Rings& rings)
{
    constexpr std::int64_t samplesPerRing = 96;
    std::vector<FittedBeam> beams(rings.count);
    forEachRun(rings.of, polar.size, [&](int ring, std::int64_t begin, std::int64_t end) {
        beams[ring].points +=
            std::count_if(&polar.t[begin], polar.t.data() + end, [](float t) { return t == t; });
    });
    std::vector<std::vector<Sample>> samples(rings.count);
    std::vector<std::int64_t> wait(rings.count, 0);
    forEachRun(rings.of, polar.size, [&](int ring, std::int64_t begin, std::int64_t end) {
        std::int64_t i = begin + wait[ring];
        for (; i < end; i += polar.isValid(i) ? 1 + beams[ring].points / samplesPerRing : 1) {
            if (polar.isValid(i))
                samples[ring].push_back({polar.t[i], polar.v[i]});
        }
        wait[ring] = i - end;
    });
    std::vector<Line> lines;
    lines.reserve(samples.size());
    for (std::vector<Sample>& ring : samples)
        lines.push_back(robustLine(ring));
    // Near the axis, the rounding of a point's coordinates looks like a large offset. So does the height
    // above flat ground, if a ring on it is not quite a cone.
    for (Line& line : lines) {
        constexpr double steepSlope = 2, groundBelowM = 1, flatM = 0.05;
        if (std::abs(line.meanT) > steepSlope ||
            (std::abs(line.offset) > groundBelowM && line.offsetError < flatM))
            line.offsetError = INFINITY;
    }
    borrowOffsets(lines);
    for (int ring = 0; ring < rings.count; ++ring) {
        const Line& line = lines[ring];
        beams[ring] = {line.meanT - line.offset * line.meanV, line.offset, line.meanV,
                       medianMiss(line, samples[ring]) / std::max(1.0, line.meanT * line.meanT),
                       beams[ring].points};
    }
    return beams;
}

double FoundRings::residualDeg() const
{
    std::vector<double> residuals;
    residuals.reserve(beams.size());
    for (const FittedBeam& beam : beams)
        residuals.push_back(beam.residual);
    return median(residuals) * 180 / pi;
}

int nearestBeam(const std::vector<FittedBeam>& beams, float t, float v)
{
    const auto closer = [&](const FittedBeam& a, const FittedBeam& b) { return a.miss(t, v) < b.miss(t, v); };
    return int(std::min_element(beams.begin(), beams.end(), closer) - beams.begin());
}

void renumber(Rings& rings, const std::vector<int>& newNumber)
{
    for (std::uint16_t& ring : rings.of)
        ring = std::uint16_t(newNumber[ring]);
    rings.count = 1 + *std::max_element(newNumber.begin(), newNumber.end());
}

} // namespace rangeloom
