#include "gpu/alignment/SurfaceBuilder.h"

#include "core/Median.h"
#include "gpu/alignment/SurfaceStage.h"

#include <bitset>

namespace rangeloom {

namespace {

constexpr std::int64_t samples = 1024;

// The valid ones among some of the points, in the sensor's frame.
std::vector<Vec3> samplePoints(const PointCloud& cloud)
{
    const SensorFrame frame = frameOf(cloud.viewpoint.value_or(Pose()), cloud.origin);
    std::vector<Vec3> points;
    for (std::int64_t k = 0; k < std::min(samples, cloud.size); ++k) {
        const Vec3 p =
            frame(cloud.arrays()[cloud.size <= samples ? k : std::int64_t(hashBits(k) % cloud.size)]);
        if (const float squared = squaredRangeOf(p); squared > atSensorSquared && squared < infinity)
            points.push_back(p);
    }
    return points;
}

// A scan in a vehicle's frame has its origin on the ground, which from there would be seen edge on. It is
// then viewed from about where a sensor would be.
float eyeHeightOf(const std::vector<Vec3>& points, double typicalRangeM)
{
    constexpr double groundShare = 0.015, groundPoints = 0.3, belowPoints = 0.1;
    constexpr double roofM = 1.8, roofShare = 0.25;
    const double groundM = std::min(0.2, groundShare * 2 * typicalRangeM);
    double near = 0, level = 0, below = 0;
    for (const Vec3 p : points) {
        if (p.length() <= typicalRangeM) {
            ++near;
            level += std::abs(p.z) < groundM;
            below += p.z < -2 * groundM;
        }
    }
    return level > groundPoints * near && below < belowPoints * near
               ? float(std::min(roofM, roofShare * typicalRangeM))
               : 0;
}

} // namespace

SurfaceLayout SurfaceLayout::of(const PointCloud& cloud)
{
    constexpr int sectors = 36;
    constexpr double pointsPerCell = 2, mostCells = 16'000, mostTurns = 2;
    constexpr double finestDeg = 0.5, coarsestDeg = 10;
    constexpr size_t strays = 200; // one sample in so many may lie above the grid, and one below

    const std::vector<Vec3> sample = samplePoints(cloud);
    std::vector<double> rangesM(sample.size()), elevationsDeg;
    std::ranges::transform(sample, rangesM.begin(), &Vec3::length);
    const double typicalRangeM = median(rangesM);
    const float eyeZ = eyeHeightOf(sample, typicalRangeM);
    std::bitset<sectors> covered;
    for (const Vec3 p : sample) {
        const Angles angles = anglesOf(p - Vec3{0, 0, eyeZ});
        elevationsDeg.push_back(180 * angles.elevation);
        covered.set(clampedFloor((1 + angles.azimuth) * sectors / 2, sectors));
    }
    if (elevationsDeg.empty())
        return {{sectors, 1, 0, 0}, 1};
    std::sort(elevationsDeg.begin(), elevationsDeg.end());
    const size_t cut = elevationsDeg.size() / strays;
    const double topDeg = elevationsDeg[elevationsDeg.size() - 1 - cut],
                 spanDeg = topDeg - elevationsDeg[cut];
    const double points =
        double(cloud.size) * double(elevationsDeg.size()) / double(std::min(samples, cloud.size));
    const double turns = sectors / double(covered.count()); // the grid is this many times as wide as the scan
    const double cells = std::min(mostCells * std::min(turns, mostTurns), points / pointsPerCell * turns);
    const int width = int(360 / std::clamp(std::sqrt(360 * spanDeg / cells), finestDeg, coarsestDeg));
    const double cellDeg = 360.0 / width;
    return {{width, int(spanDeg / cellDeg) + 2, float((topDeg + cellDeg / 2) / 180), eyeZ}, typicalRangeM};
}

void SurfaceBuilder::build(const PointCloud& cloud, OwnedSurface& surface)
{
    constexpr double planeReachM = 0.15, planeReachShare = 0.05; // of the typical range, in a small scene
    const PatchGrid grid = surface.layout.grid;
    const SensorModel model{.width = grid.width * BuildSurface::pixelsAcross,
                            .height = grid.height * BuildSurface::pixelsDown,
                            .fovUpDeg = 180.0 * grid.up,
                            .fovDownDeg = 180.0 * grid.up - 360.0 * grid.height / grid.width};
    m_cloud.upload(cloud);
    m_depth.project(
        m_cloud, m_tables.make(model, cloud.viewpoint.value_or(Pose()) * Pose{.position = {0, 0, grid.eyeZ}},
                               cloud.origin));
    m_cloud.backend().run(BuildSurface{
        m_depth.image(), grid, float(std::min(planeReachM, planeReachShare * surface.layout.typicalRangeM)),
        m_means.resize(grid.cells()), surface.patches.resize(grid.cells())});
}

} // namespace rangeloom
