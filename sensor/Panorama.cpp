#include "sensor/Panorama.h"

#include "core/FieldNames.h"
#include "core/Limits.h"
#include "core/Portable.h"

#include <glm/glm.hpp>

#include <algorithm>

namespace rangeloom {
namespace {

using GridIndices = std::vector<double>;

struct AngleSample {
    double index, angleDeg;
};

// The angle of each row, or of each column.
struct GridAxis {
    double first = 0, count = 0; // of its indices
    double firstDeg = 0, stepDeg = 0;
    double usualMissDeg = 0, worstMissDeg = 0; // of the points from their row or column

    double angleDeg(double index) const { return firstDeg + (index - first) * stepDeg; }
    double highDeg() const { return std::max(firstDeg, angleDeg(first + count - 1)) + std::abs(stepDeg) / 2; }
    double spanDeg() const { return count * std::abs(stepDeg); }

    // Counted from the highest angle down, as an image's rows and columns are.
    std::int64_t placeOf(double index) const
    {
        return std::int64_t(stepDeg < 0 ? index - first : first + count - 1 - index);
    }

    bool isExact() const { return usualMissDeg < 1.5 * std::abs(stepDeg); }
};

// By least squares. Azimuths go on past the seam, in the order of their indices.
std::optional<GridAxis> fitGridAxis(std::vector<AngleSample> samples, const GridIndices& indices)
{
    constexpr double usualShare = 0.95, finestStepDeg = 5e-4;
    const auto [least, greatest] = std::ranges::minmax(indices);
    if (samples.empty() || !(greatest - least < limits::points))
        return std::nullopt;
    std::ranges::sort(samples, {}, &AngleSample::index);
    double meanIndex = 0, meanDeg = 0, before = samples[0].angleDeg, along = 0, spread = 0;
    for (AngleSample& sample : samples) {
        before = sample.angleDeg = before + wrappedDeg(sample.angleDeg - before);
        meanIndex += sample.index / double(samples.size());
        meanDeg += sample.angleDeg / double(samples.size());
    }
    for (const auto& [index, angleDeg] : samples) {
        along += (index - meanIndex) * (angleDeg - meanDeg);
        spread += (index - meanIndex) * (index - meanIndex);
    }
    if (samples.front().index == samples.back().index || !(std::abs(along / spread) > finestStepDeg))
        return std::nullopt;
    GridAxis axis{least, greatest - least + 1, meanDeg + (least - meanIndex) * along / spread,
                  along / spread};
    std::vector<double> missesDeg(samples.size());
    std::ranges::transform(samples, missesDeg.begin(), [&](const AngleSample& s) {
        return std::abs(s.angleDeg - axis.angleDeg(s.index));
    });
    std::ranges::sort(missesDeg);
    axis.usualMissDeg = missesDeg[size_t(usualShare * double(missesDeg.size()))];
    axis.worstMissDeg = missesDeg.back();
    return axis;
}

struct ScannerGrid {
    GridAxis rows, columns;

    bool isExact() const { return rows.isExact() && columns.isExact(); }
};

std::optional<ScannerGrid> fitScannerGrid(const PointCloud& cloud, const Pose& scanner,
                                          const GridIndices& rows, const GridIndices& columns)
{
    constexpr std::int64_t mostSamples = 20'000;
    constexpr size_t fewestSamples = 16;
    constexpr double steepestDeg = 70; // nearer the poles, an azimuth says little
    constexpr double mostTiltDeg = 6;  // that a scanner's compensator levels out
    constexpr int mostBeams = 256;     // a grid of no more rows that is not even is a spinning LiDAR's
    const Pose toScanner = scanner.inverse();
    const SharedArray<std::int32_t> valid =
        indicesWhere(cloud.size, [&](std::int64_t i) { return cloud.isValid(i); });
    std::vector<AngleSample> elevations, azimuths;
    for (std::int64_t k = 0; k < std::min(mostSamples, valid.size()); ++k) {
        const std::int64_t i =
            valid[valid.size() <= mostSamples ? k : std::int64_t(hashBits(k) % valid.size())];
        const glm::dvec3 p = toScanner * cloud.point(i);
        elevations.push_back({rows[i], glm::degrees(std::atan2(p.z, std::hypot(p.x, p.y)))});
        if (std::abs(elevations.back().angleDeg) < steepestDeg)
            azimuths.push_back({columns[i], glm::degrees(std::atan2(p.y, p.x))});
    }
    const std::optional<GridAxis> down = fitGridAxis(elevations, rows),
                                  across = fitGridAxis(azimuths, columns);
    if (!down || !across || azimuths.size() < fewestSamples)
        return std::nullopt;
    const ScannerGrid grid{*down, *across};
    // The indices of two scans that were joined, or of a turn that was begun again, fit no line.
    const bool isTilted =
        down->count > mostBeams && down->usualMissDeg < mostTiltDeg && across->usualMissDeg < 2 * mostTiltDeg;
    return grid.isExact() || isTilted ? std::optional(grid) : std::nullopt;
}

// What a tilt moves beyond the grid's edges needs room there.
GridAxis withRoomForMisses(GridAxis axis)
{
    const double steps = std::ceil(1.2 * axis.worstMissDeg / std::abs(axis.stepDeg));
    axis.firstDeg -= steps * axis.stepDeg;
    axis.count += 2 * steps;
    return axis;
}

std::optional<Panorama> panoramaOf(const PointCloud& cloud, ScannerGrid grid, const GridIndices& rows,
                                   const GridIndices& columns)
{
    const bool isExact = grid.isExact();
    if (!isExact)
        grid = {withRoomForMisses(grid.rows), withRoomForMisses(grid.columns)};
    const double rowDeg = std::abs(grid.rows.stepDeg), columnDeg = std::abs(grid.columns.stepDeg);
    const auto perTurn = std::int64_t(std::round(360 / columnDeg));
    const bool isFullTurn = grid.columns.count >= double(perTurn);
    // Rows beyond the poles are empty, and columns beyond a turn lie over the first ones.
    const auto rowsBeyond = [&](double excessDeg) {
        return std::int64_t(std::max(0.0, std::floor(excessDeg / rowDeg + 0.25)));
    };
    const std::int64_t above = rowsBeyond(grid.rows.highDeg() - 90);
    const std::int64_t height =
        std::int64_t(grid.rows.count) - above - rowsBeyond(-90 - grid.rows.highDeg() + grid.rows.spanDeg());
    const std::int64_t width = isFullTurn ? perTurn : std::int64_t(grid.columns.count);
    const std::int64_t turned =
        isFullTurn ? std::llround((180 - wrappedDeg(grid.columns.highDeg())) / columnDeg + 0.01) : 0;
    if (height < 1 || width < 2)
        return std::nullopt;

    Panorama panorama;
    int& steps = panorama.stepsPerPixel;
    const auto coarse = [&](std::int64_t count) { return (count + steps - 1) / steps; };
    while (coarse(width) > limits::imageWidth || coarse(height) > limits::imageHeight ||
           coarse(width) * coarse(height) > limits::imagePixels)
        ++steps;
    const auto tidy = [](double degrees) { return std::round(degrees * 1e6) / 1e6; };
    const double topDeg = grid.rows.highDeg() - double(above) * rowDeg;
    SensorModel& model = panorama.model;
    model = {int(coarse(width)), int(coarse(height)), tidy(std::min(90.0, topDeg)),
             tidy(std::max(-90.0, topDeg - double(height) * rowDeg))};
    if (!isFullTurn) {
        model.fovLeftDeg = tidy(wrappedDeg(grid.columns.highDeg()));
        model.fovRightDeg = tidy(wrappedDeg(grid.columns.highDeg() - grid.columns.spanDeg()));
    }
    if (!isExact)
        return panorama;

    panorama.rows = SharedArray<std::uint16_t>(blocksFor(cloud.size) * blockPoints, 0);
    panorama.columns = SharedArray<std::uint16_t>(panorama.rows.size(), 0);
    panorama.losesNothing = true;
    std::vector<bool> isTaken(model.pixels());
    for (std::int64_t i = 0; i < cloud.size; ++i) {
        const std::int64_t row =
            std::clamp<std::int64_t>(grid.rows.placeOf(rows[i]) - above, 0, height - 1) / steps;
        const std::int64_t column = (grid.columns.placeOf(columns[i]) + turned) % width / steps;
        panorama.rows[i] = std::uint16_t(row);
        panorama.columns[i] = std::uint16_t(column);
        if (auto taken = isTaken[row * model.width + column]; cloud.isValid(i)) {
            panorama.losesNothing &= !taken;
            taken = true;
        }
    }
    return panorama;
}

} // namespace

std::optional<Panorama> findPanorama(const PointCloud& cloud, const Pose& scanner)
{
    constexpr double fewestPointsPerPixel = 1e-3,
                     smallImage = 1 << 22; // or a few points could claim a huge image
    const Field *rowField = findField(cloud.fields, gridRowField),
                *columnField = findField(cloud.fields, gridColumnField);
    if (!rowField || !columnField || rowField->count != 1 || columnField->count != 1 || cloud.size == 0)
        return std::nullopt;
    GridIndices rows = rowField->values<double>(), columns = columnField->values<double>();
    const auto isWhole = [](double index) { return index == std::floor(index); };
    if (!std::ranges::all_of(rows, isWhole) || !std::ranges::all_of(columns, isWhole))
        return std::nullopt;
    std::optional<ScannerGrid> grid = fitScannerGrid(cloud, scanner, rows, columns);
    if (!grid) { // some scanners call a vertical line a row
        std::swap(rows, columns);
        grid = fitScannerGrid(cloud, scanner, rows, columns);
    }
    if (!grid || grid->rows.count * grid->columns.count >
                     std::max(smallImage, double(cloud.size) / fewestPointsPerPixel))
        return std::nullopt;
    return panoramaOf(cloud, *grid, rows, columns);
}

} // namespace rangeloom
