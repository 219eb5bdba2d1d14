#include "sensor/RingPieces.h"

#include "core/Limits.h"

namespace rangeloom {
namespace {

constexpr size_t mostPieces = 48, mostPiecePoints = 32, fewestPiecePoints = 12;

using PointIndices = std::vector<std::int32_t>;

// Thins them evenly. Placeholders, which coincide, count once.
std::vector<RingPiece> thinnedPieces(const PointCloud& cloud, std::vector<PointIndices> all)
{
    std::erase_if(all, [](const PointIndices& points) { return points.size() < fewestPiecePoints; });
    std::vector<RingPiece> pieces;
    const size_t count = std::min(all.size(), mostPieces);
    for (size_t k = 0; k < count; ++k) {
        const PointIndices& points = all[k * all.size() / count];
        RingPiece piece;
        const size_t taken = std::min(points.size(), mostPiecePoints);
        for (size_t n = 0; n < taken; ++n) {
            const glm::dvec3 point = cloud.point(points[n * points.size() / taken]);
            if (std::find(piece.begin(), piece.end(), point) == piece.end())
                piece.push_back(point);
        }
        if (piece.size() >= fewestPiecePoints / 2)
            pieces.push_back(piece);
    }
    return pieces;
}

float squaredApart(const PointArrays& points, std::int64_t a, std::int64_t b)
{
    const Vec3 step = points[a] - points[b];
    return step.dot(step);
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

std::vector<RingPiece> piecesOfChains(const PointCloud& cloud)
{
    constexpr std::int64_t seeds = 127, longestFiring = 140;
    constexpr size_t longestChain = 200, shortestChain = 30;
    constexpr float mostGrowth = 9, noiseSquared = 0.03f * 0.03f; // of a step's square over their mean so far
    const PointArrays points = cloud.arrays();
    std::vector<PointIndices> chains;
    for (std::int64_t seed = 0; seed < seeds; ++seed) {
        PointIndices chain{std::int32_t(seed * cloud.size / seeds)};
        for (float sum = 0; chain.size() < longestChain;) {
            std::pair<float, std::int32_t> nearest{infinity, 0};
            for (std::int32_t i = chain.back() + 1; i < std::min(cloud.size, chain.back() + longestFiring);
                 ++i) {
                if (const float squared = squaredApart(points, i, chain.back());
                    squared > 0 && squared < nearest.first)
                    nearest = {squared, i};
            }
            if (nearest.first == infinity ||
                (chain.size() > 1 &&
                 nearest.first > mostGrowth * sum / float(chain.size() - 1) + noiseSquared))
                break;
            sum += nearest.first;
            chain.push_back(nearest.second);
        }
        if (chain.size() >= shortestChain)
            chains.push_back(chain);
    }
    return thinnedPieces(cloud, std::move(chains));
}

} // namespace rangeloom
