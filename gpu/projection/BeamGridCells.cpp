#include "gpu/projection/BeamGridCells.h"

#include <algorithm>
#include <numeric>

namespace rangeloom {
namespace {

// The border between two rows: the line t = slope + offsetM * v.
struct RowEdge {
    double slope, offsetM;
    int rowAbove, rowBelow;
};

// The rows from the top down, at the distance 1 / v from the axis. Beams with different offsets can cross, so
// this is not always their order in the image.
std::vector<int> rowsDownwardAt(const std::vector<Beam>& beams, double v)
{
    std::vector<double> heights;
    heights.reserve(beams.size());
    for (const Beam& beam : beams)
        heights.push_back(beam.slope() + beam.offsetM * v);
    std::vector<int> rows(beams.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::stable_sort(rows.begin(), rows.end(), [&](int a, int b) { return heights[a] > heights[b]; });
    return rows;
}

// From the top of the view to its bottom.
std::vector<RowEdge> edgesBetween(const SensorModel& model, const std::vector<int>& rows)
{
    const std::vector<Beam>& beams = model.beams;
    const auto slopeOf = [](double degrees) { return Beam{std::clamp(degrees, -90.0, 90.0)}.slope(); };
    const Beam &top = beams[rows.front()], &bottom = beams[rows.back()];
    std::vector<RowEdge> edges{{slopeOf(model.fovUpDeg + (top.elevationDeg - beams.front().elevationDeg)),
                                top.offsetM, -1, rows.front()}};
    for (size_t i = 1; i < rows.size(); ++i) {
        const Beam &above = beams[rows[i - 1]], &below = beams[rows[i]];
        edges.push_back({slopeOf((above.elevationDeg + below.elevationDeg) / 2),
                         (above.offsetM + below.offsetM) / 2, rows[i - 1], rows[i]});
    }
    edges.push_back({slopeOf(model.fovDownDeg + (bottom.elevationDeg - beams.back().elevationDeg)),
                     bottom.offsetM, rows.back(), model.height});
    return edges;
}

// A slope grows without bound toward the poles. So the grid ends a little beyond the last edge between two
// beams, or at 85 degrees, and its outermost cell, which takes everything beyond it, holds the edge of the
// view.
std::pair<double, double> slopesToCover(const std::vector<RowEdge>& edges)
{
    constexpr double steep = 11.43, steepest = 573, beyond = 1.02; // the slopes of 85 and 89.9 degrees
    const auto reach = [&](double inner) { return std::clamp(beyond * inner, steep, steepest); };
    const bool hasInnerEdges = edges.size() > 2;
    return {
        std::clamp(edges.back().slope, -reach(hasInnerEdges ? -edges[edges.size() - 2].slope : 0), steepest),
        std::clamp(edges.front().slope, -steepest, reach(hasInnerEdges ? edges[1].slope : 0))};
}

// The rows that rowAt() can give in one entry of BeamGrid::spans. The outermost ones have no end.
RowSpan rowsOfEntry(const BeamGrid& grid, const std::vector<float>& cells, int j, int entry)
{
    constexpr double rounding = 1e-5, slackRows = 0.001;
    const double slackCells = 0.001 + 1e-6 * grid.columns; // for a point that is rounded into a neighbour
    const double first = double(entry) / grid.spansPerCell - BeamGrid::spanMargin - slackCells,
                 last = first + 1.0 / grid.spansPerCell + 2 * slackCells;
    const double low = entry == 0 ? -INFINITY : grid.firstT + first / grid.cellsPerT,
                 high = entry == grid.spanColumns() - 1 ? INFINITY : grid.firstT + last / grid.cellsPerT;
    RowSpan rows{INT32_MAX, -1};
    const auto include = [&](float row) {
        rows = {std::min(rows.top, int(row)), std::max(rows.bottom, int(row))};
    };
    for (auto i = int(std::floor(first)); i <= last; ++i) {
        const float* edge =
            &cells[size_t(BeamGrid::cellFloats) * (j * grid.columns + std::clamp(i, 0, grid.columns - 1))];
        const double drift = edge[1] - grid.shear,
                     margin = rounding * (1 + std::abs(edge[0]) + std::abs(edge[1]));
        const auto [lowest, highest] = std::minmax({edge[0] + drift * (j - slackRows) / grid.cellsPerV,
                                                    edge[0] + drift * (j + 1 + slackRows) / grid.cellsPerV});
        if (high > lowest - margin)
            include(edge[3]);
        if (low < highest + margin)
            include(edge[2]);
    }
    return rows;
}

std::vector<RowSpan> spansOf(const BeamGrid& grid, const std::vector<float>& cells)
{
    const int width = grid.spanColumns();
    std::vector<RowSpan> spans(size_t(grid.rows) * width);
    for (int j = 0; j < grid.rows; ++j) {
        RowSpan* row = &spans[size_t(j) * width];
        for (int i = 0; i < width; ++i)
            row[i] = rowsOfEntry(grid, cells, j, i);
        for (int i = 1; i < width; ++i) {
            row[i].top = std::min(row[i].top, row[i - 1].top);
            row[width - 1 - i].bottom = std::max(row[width - 1 - i].bottom, row[width - i].bottom);
        }
    }
    return spans;
}

} // namespace

BeamGridCells beamGridOf(const SensorModel& model)
{
    const std::vector<int> farRows = rowsDownwardAt(model.beams, 0);
    const std::vector<RowEdge> farEdges = edgesBetween(model, farRows);
    double narrowest = INFINITY, lowOffset = INFINITY, highOffset = -INFINITY;
    for (size_t i = 1; i < farEdges.size(); ++i)
        narrowest = std::min(narrowest, farEdges[i - 1].slope - farEdges[i].slope);
    for (const Beam& beam : model.beams) {
        lowOffset = std::min(lowOffset, beam.offsetM);
        highOffset = std::max(highOffset, beam.offsetM);
    }
    const double shear = (lowOffset + highOffset) / 2, drift = (highOffset - shear) * BeamGrid::nearestV;
    const auto [lowSlope, highSlope] = slopesToCover(farEdges);
    const double firstT = lowSlope - drift, spanT = std::max(highSlope + drift - firstT, 1e-6);
    // Three cells to the narrowest row, within a table of 2 MiB. Where beams cross, their rows get as narrow
    // as any cell, so the whole table is used, in cells that are about as fine in both directions.
    constexpr double cellsPerRow = 3, mostColumns = 16384, mostRows = 128, mostCells = 131072;
    const bool beamsCross = rowsDownwardAt(model.beams, BeamGrid::nearestV) != farRows;
    const int columns = int(std::clamp(beamsCross ? std::sqrt(mostCells * spanT / drift)
                                                  : cellsPerRow * spanT / std::max(narrowest, 1e-9),
                                       4.0, mostColumns));
    const int rows =
        int(std::clamp(std::ceil(drift * columns / spanT), 1.0, std::min(mostRows, mostCells / columns)));

    std::vector<float> cells;
    cells.reserve(size_t(BeamGrid::cellFloats) * rows * columns);
    for (int j = 0; j < rows; ++j) {
        const double v = (j + 0.5) * BeamGrid::nearestV / rows;
        const std::vector<RowEdge> edges =
            beamsCross ? edgesBetween(model, rowsDownwardAt(model.beams, v)) : farEdges;
        const auto placeOf = [&](size_t edge) {
            return std::clamp(edges[edge].slope + (edges[edge].offsetM - shear) * v, firstT, firstT + spanT);
        };
        size_t edge = edges.size() - 1;
        for (int i = 0; i < columns; ++i) {
            while (edge > 0 && firstT + (i + 0.5) * spanT / columns > (placeOf(edge) + placeOf(edge - 1)) / 2)
                --edge;
            const RowEdge& nearest = edges[edge];
            cells.insert(cells.end(), {float(nearest.slope), float(nearest.offsetM), float(nearest.rowBelow),
                                       float(nearest.rowAbove)});
        }
    }
    // Finer spans let fewer distant boxes seem to cross the edge of the view.
    constexpr int mostSpans = 16384, mostSpansPerCell = 16;
    const BeamGrid grid{nullptr,
                        float(shear),
                        float(firstT),
                        float(columns / spanT),
                        float(rows) / BeamGrid::nearestV,
                        columns,
                        rows,
                        nullptr,
                        std::clamp(mostSpans / (rows * columns), 1, mostSpansPerCell)};
    std::vector<RowSpan> spans = spansOf(grid, cells);
    return {grid, std::move(cells), std::move(spans)};
}

} // namespace rangeloom
