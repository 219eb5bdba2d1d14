#include "sensor/RingPieces.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Simd.h"

namespace rangeloom {
namespace {

constexpr size_t mostPieces = 48, mostPiecePoints = 32, fewestPiecePoints = 12;

using PointIndices = std::vector<std::int32_t>;

// Thins them evenly. Placeholders, which coincide, count once.
std::vector<RingPiece> thinnedPieces(const PointCloud& cloud, std::vector<PointIndices> all,
                                     size_t most = mostPieces)
{
    std::erase_if(all, [](const PointIndices& points) { return points.size() < fewestPiecePoints; });
    std::vector<RingPiece> pieces;
    const size_t count = std::min(all.size(), most);
    for (size_t k = 0; k < count; ++k) {
        const PointIndices& points = all[k * all.size() / count];
        RingPiece piece;
        const size_t taken = std::min(points.size(), mostPiecePoints);
        for (size_t n = 0; n < taken; ++n) {
            const std::int32_t i = points[n * points.size() / taken];
            if (std::none_of(piece.begin(), piece.end(),
                             [&](const RingPoint& other) { return other.place == cloud.point(i); }))
                piece.push_back({cloud.point(i), double(i) / double(cloud.size)});
        }
        if (piece.size() >= fewestPiecePoints / 2)
            pieces.push_back(piece);
    }
    return pieces;
}

// The nearest of the points in [first, end) that is not at the same place, and its squared distance.
std::pair<float, std::int32_t> nearestAmong(const PointArrays& points, std::int32_t to, std::int64_t first,
                                            std::int64_t end)
{
    std::pair<float, std::int32_t> nearest{infinity, 0};
    const Vec3 from = points[to];
    vectorised([&] { // for its fused multiply-adds
        for (auto i = std::int32_t(std::max<std::int64_t>(0, first)); i < std::min(points.count, end); ++i) {
            constexpr float samePlace = 1e-8f; // as the directions of two returns of one firing are
            if (const float squared = squaredRangeOf(points[i] - from);
                squared > samePlace && squared < nearest.first)
                nearest = {squared, i};
        }
    });
    return nearest;
}

// It ends at a step that is far longer than those before; and where the next return was lost, which shows in
// that the nearest point has a nearer one before it.
PointIndices chainFrom(const PointArrays& points, std::int32_t seed)
{
    constexpr std::int64_t longestFiring = 140; // of 128 beams, with some second returns
    constexpr size_t longestChain = 100;
    constexpr float mostGrowth = 9, noiseSquared = 0.03f * 0.03f; // of a step's square over their mean so far
    constexpr float clearlyNearer = 0.6f;
    PointIndices chain{seed};
    for (float sum = 0; chain.size() < longestChain;) {
        const auto [squared, next] =
            nearestAmong(points, chain.back(), chain.back() + 1, chain.back() + longestFiring);
        if (squared == infinity ||
            (chain.size() > 1 && squared > mostGrowth * sum / float(chain.size() - 1) + noiseSquared) ||
            nearestAmong(points, next, next - longestFiring, next).first < clearlyNearer * squared)
            break;
        sum += squared;
        chain.push_back(next);
    }
    return chain;
}

// Each point, moved along its ray to one range.
PointCloud directionsFrom(const PointCloud& cloud, const SensorTrack& track)
{
    constexpr double rangeM = 10;
    PointCloud directions = PointCloud::withSize(cloud.size);
    for (std::int64_t i = 0; i < cloud.size; ++i)
        directions.setPoint(i, rangeM * glm::normalize(cloud.point(i) - positionOf(track.start) -
                                                       track.travel * (double(i) / double(cloud.size))));
    return directions;
}

} // namespace

std::vector<RingPiece> piecesOfLabels(const PointCloud& cloud, const RingLabels& labels)
{
    std::vector<PointIndices> rings;
    for (std::int32_t i = 0; i < cloud.size; ++i) {
        const double label = cloud.isValid(i) ? labels.of(i) : -1;
        if (label >= 0 && label < limits::ringNumbers) {
            rings.resize(std::max(rings.size(), size_t(label) + 1));
            rings[size_t(label)].push_back(i);
        }
    }
    return thinnedPieces(cloud, std::move(rings));
}

std::vector<RingPiece> piecesOfSweep(const PointCloud& cloud, const Sweep& sweep)
{
    return piecesOfLabels(cloud, {sweep.source, "", [&](std::int64_t i) {
                                      return sweep.polar.isValid(i) ? sweep.rows[i] : -1;
                                  }});
}

std::vector<RingPiece> piecesOfRuns(const PointCloud& cloud)
{
    constexpr std::int64_t runsPerCloud = 400, shortestRun = 64;
    const std::int64_t length = std::max(shortestRun, cloud.size / runsPerCloud);
    std::vector<PointIndices> runs(cloud.size / length);
    for (std::int32_t i = 0; i < std::ssize(runs) * length; ++i) {
        if (cloud.isValid(i))
            runs[i / length].push_back(i);
    }
    return thinnedPieces(cloud, std::move(runs));
}

std::vector<RingPiece> piecesOfChains(const PointCloud& cloud, const std::optional<SensorTrack>& seenFrom)
{
    constexpr std::int64_t seeds = 251; // a prime, so as not to fall in step with the beams
    const PointCloud linked = seenFrom ? directionsFrom(cloud, *seenFrom) : cloud;
    std::vector<PointIndices> chains(seeds);
    parallelEach(seeds, [&](std::int64_t seed) {
        chains[seed] = chainFrom(linked.arrays(), std::int32_t(seed * cloud.size / seeds));
    });
    return thinnedPieces(cloud, std::move(chains), 3 * mostPieces); // each shows little
}

PointCloud withoutTravel(const PointCloud& cloud, const glm::dvec3& travel)
{
    PointCloud still = cloud;
    still.axes = PointCloud::withSize(cloud.size).axes;
    for (std::int64_t i = 0; i < cloud.size; ++i)
        still.setPoint(i, cloud.point(i) - travel * (double(i) / double(cloud.size)));
    return still;
}

} // namespace rangeloom
