#include "gpu/index/CurveFit.h"

#include "core/Parallel.h"
#include "gpu/spatial/Gather.h"

#include <bit>

namespace rangeloom {
namespace {

std::vector<Vec3> validSample(Backend& backend, const PointArrays& points, std::int64_t count)
{
    const SharedArray<std::int32_t> indices(std::min(count, points.count));
    for (std::int64_t i = 0; i < indices.size(); ++i)
        indices[i] = std::int32_t(jitteredSample(i, indices.size(), points.count));
    const PointCloud sample = gatherToHost(backend, HeldPoints{points, {}, {}}, {}, {}, indices);
    std::vector<Vec3> valid;
    for (std::int64_t i = 0; i < sample.size; ++i) {
        if (sample.isValid(i))
            valid.push_back(sample.arrays()[i]);
    }
    return valid;
}

// Several times as large as the bulk of the points: a few wild ones must not make the cells coarse.
SpaceCurve curveAround(std::vector<Vec3> sample)
{
    constexpr float timesTheBulk = 8;
    constexpr int oneStrayIn = 100;
    Vec3 centre{0, 0, 0};
    float sideM = 1e-3f;
    for (float Vec3::*axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
        if (sample.empty())
            break;
        const auto valueAt = [&](std::ptrdiff_t rank) {
            std::nth_element(sample.begin(), sample.begin() + rank, sample.end(),
                             [&](const Vec3& a, const Vec3& b) { return a.*axis < b.*axis; });
            return sample[rank].*axis;
        };
        const std::ptrdiff_t strays = std::ssize(sample) / oneStrayIn;
        const float low = valueAt(strays), high = valueAt(std::ssize(sample) - 1 - strays);
        centre.*axis = low / 2 + high / 2;
        sideM = std::max(sideM, timesTheBulk * (high - low));
    }
    return {centre - Vec3{sideM, sideM, sideM} * 0.5f, float(1 << SpaceCurve::axisBits) / sideM};
}

} // namespace

CurveFit::CurveFit(Backend& backend, const PointArrays& points)
{
    constexpr int pointsPerStretchBits = 17, mostBits = 13, samplesPerStretch = 4, fewestSamples = 512;
    bits = std::clamp(int(std::bit_width(std::uint64_t(points.count))) - pointsPerStretchBits, 4, mostBits);
    const size_t stretches = size_t(1) << bits;
    const std::vector<Vec3> sample =
        validSample(backend, points, std::max(fewestSamples, samplesPerStretch << bits));
    curve = curveAround(sample);

    std::vector<std::uint64_t> positions(std::max<size_t>(1, sample.size()));
    parallelChunks(std::ssize(sample), 4096, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i)
            positions[i] = curve.positionOf(sample[i]);
    });
    std::sort(positions.begin(), positions.end());
    starts.assign(stretches + 1, 0);
    // The first and the last stretch run to the ends of the curve, far through empty space, so they are
    // coarse. They get only the points beyond the whole sample.
    for (size_t i = 1; i < stretches; ++i)
        starts[i] = positions[(i - 1) * (positions.size() - 1) / (stretches - 2)];
    starts[stretches] = std::uint64_t(1) << (3 * SpaceCurve::axisBits);
    droppedBits.resize(stretches);
    for (size_t i = 0; i < stretches; ++i)
        droppedBits[i] = std::max(0, int(std::bit_width(starts[i + 1] - starts[i])) - (32 - bits));
}

} // namespace rangeloom
