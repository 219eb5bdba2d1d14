#include "jobs/sensor/BeamFit.h"

#include "core/Simd.h"
#include "gpu/Lenses.h"

#include <glm/trigonometric.hpp>

#include <numeric>

namespace rl {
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
        // Not divided by the count: what bends a ring (motion correction) bends all its points together.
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
    const auto near = [](const Sample& sample) { return sample.v > 1 / 2.5; };
    if (std::ssize(samples) - std::count_if(samples.begin(), samples.end(), near) >= 12)
        std::erase_if(samples, near);
    Line line = leastSquares(samples);
    for (int round = 0; round < 2; ++round) {
        const double limit = 4 * medianMiss(line, samples) + 1e-5;
        if (std::erase_if(samples, [&](const Sample& sample) { return line.miss(sample) > limit; }) == 0)
            break;
        line = leastSquares(samples);
    }
    return line;
}

// A ring that only meets flat ground cannot tell its offset from its angle. So, outward from the best
// known, each offset is drawn toward its neighbour's by as much as it is uncertain.
void borrowOffsets(std::vector<Line>& lines)
{
    std::vector<Line*> order;
    order.reserve(lines.size());
    for (Line& line : lines)
        order.push_back(&line);
    std::sort(order.begin(), order.end(), [](const Line* a, const Line* b) { return a->meanT < b->meanT; });
    const auto draw = [](Line& line, double prior, double priorError) {
        constexpr double largestOffsetM = 0.5;
        const double trust = 1 / (1 + std::pow(line.offsetError / priorError, 2));
        line.offset = std::clamp(prior + trust * (line.offset - prior), -largestOffsetM, largestOffsetM);
    };
    const auto best = std::min_element(order.begin(), order.end(),
                                       [](auto* a, auto* b) { return a->offsetError < b->offsetError; }) -
                      order.begin();
    constexpr double anyOffsetM = 0.1, neighbourM = 0.01;
    draw(*order[best], 0, anyOffsetM);
    for (auto i = best + 1; i < std::ssize(order); ++i)
        draw(*order[i], order[i - 1]->offset, neighbourM);
    for (auto i = best - 1; i >= 0; --i)
        draw(*order[i], order[i + 1]->offset, neighbourM);
}

} // namespace

Polar::Polar(const PointCloud& cloud, const Pose& sensor) : size(cloud.size), azimuth(size), t(size), v(size)
{
    vectorised([&] {
        const SensorFrame frame = frameOf(sensor, cloud.origin);
        const Points points{cloud.axes[0].data(), cloud.axes[1].data(), cloud.axes[2].data(), size};
        float *azimuths = azimuth.data(), *slopes = t.data(), *inverses = v.data();
#ifndef __clang__
#pragma GCC ivdep // the six arrays do not overlap
#endif
        for (std::int64_t i = 0; i < points.count; ++i) {
            const Vec3 p = frame(points[i]);
            const float squared = squaredRangeOf(p);
            const bool valid = (squared > atSensorSquared) & (squared < 1e30f);
            const float inverse = 1 / greater(sqrtf(fmaf(p.x, p.x, p.y * p.y)), 1e-9f);
            azimuths[i] = Bearing(p.y, p.x).halfTurns();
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

std::vector<FittedBeam> fitBeams(const Polar& polar, const Rings& rings)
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
    borrowOffsets(lines);
    for (int ring = 0; ring < rings.count; ++ring) {
        const Line& line = lines[ring];
        beams[ring] = {line.meanT - line.offset * line.meanV, line.offset, line.meanV,
                       medianMiss(line, samples[ring]), beams[ring].points};
    }
    return beams;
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

double median(std::vector<double> values)
{
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return values.empty() ? 0 : *middle;
}

} // namespace rl
