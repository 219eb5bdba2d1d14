#include "gpu/projection/ProjectionTables.h"

#include "core/Limits.h"

namespace rangeloom {
namespace {

// The greatest squared range whose root is at most `rangeM`: comparing squares then agrees exactly
// with comparing the ranges that an image shows.
float greatestSquare(float rangeM)
{
    float squared = rangeM * rangeM;
    while (std::sqrt(squared) > rangeM)
        squared = std::nextafter(squared, 0.f);
    while (std::sqrt(std::nextafter(squared, infinity)) <= rangeM)
        squared = std::nextafter(squared, infinity);
    return squared;
}

// The borders between rows, from the top of the view to its bottom.
std::vector<Beam> edgesOf(const SensorModel& model)
{
    const std::vector<Beam>& beams = model.beams;
    std::vector<Beam> edges{{std::min(model.fovUpDeg, limits::beamEdgeDeg), beams.front().offsetM}};
    for (size_t i = 1; i < beams.size(); ++i)
        edges.push_back({(beams[i - 1].elevationDeg + beams[i].elevationDeg) / 2,
                         (beams[i - 1].offsetM + beams[i].offsetM) / 2});
    edges.push_back({std::max(model.fovDownDeg, -limits::beamEdgeDeg), beams.back().offsetM});
    return edges;
}

} // namespace

Projection pinholeProjection(const Pose& camera, const glm::dvec3& origin, int width, int height,
                             double focalPx)
{
    Projection projection{};
    projection.kind = ProjectionKind::Pinhole;
    projection.frame = frameOf(camera, origin);
    projection.width = width;
    projection.height = height;
    projection.minSquared = atSensorSquared;
    projection.maxSquared = infinity;
    projection.focalPx = float(focalPx);
    return projection;
}

Projection ProjectionTables::make(const SensorModel& model, const Pose& pose, const glm::dvec3& origin,
                                  const SharedArray<std::uint16_t>& rings)
{
    Projection projection{};
    projection.kind = model.beams.empty() ? ProjectionKind::Even
                      : rings.empty()     ? ProjectionKind::Beams
                                          : ProjectionKind::Rings;
    projection.frame = frameOf(pose, origin);
    projection.width = model.width;
    projection.height = model.height;
    projection.minSquared = std::max(atSensorSquared, greatestSquare(float(model.minRangeM)));
    constexpr double unlimitedM = 1e18; // the square of much more would overflow a float
    projection.maxSquared =
        model.maxRangeM > unlimitedM
            ? infinity
            : std::nextafter(greatestSquare(std::nextafter(float(model.maxRangeM), 0.f)), infinity);
    projection.up = float(model.fovUpDeg / 180);
    projection.rowsPerHalfTurn = float(model.height * 180 / (model.fovUpDeg - model.fovDownDeg));

    const bool clamp = model.outside == Outside::Clamp;
    if (projection.kind == ProjectionKind::Even) {
        // A point on the very edge of the view stays inside, however its angle was rounded.
        constexpr float rounding = 4e-7f;
        const auto down = float(model.fovDownDeg / 180);
        projection.keepUp = clamp ? 1 : projection.up + rounding * std::abs(projection.up);
        projection.keepDown = clamp ? -1 : down - rounding * std::abs(down);
    } else if (projection.kind == ProjectionKind::Beams) {
        if (model.beams != m_gridModel.beams || model.fovUpDeg != m_gridModel.fovUpDeg ||
            model.fovDownDeg != m_gridModel.fovDownDeg)
            buildGrid(model);
        projection.beams = m_grid;
        projection.keepUp = clamp ? -1 : 0;
        projection.keepDown = float(clamp ? model.height : model.height - 1);
    } else {
        if (rings.data() != m_hostRings.data())
            m_rings.share(rings);
        m_hostRings = rings;
        projection.rings = m_rings.data();
    }
    return projection;
}

void ProjectionTables::buildGrid(const SensorModel& model)
{
    const std::vector<Beam> edges = edgesOf(model);
    std::vector<double> slopes;
    double narrowest = INFINITY, lowOffset = INFINITY, highOffset = -INFINITY;
    for (const Beam& edge : edges) {
        if (!slopes.empty())
            narrowest = std::min(narrowest, slopes.back() - edge.slope());
        slopes.push_back(edge.slope());
        lowOffset = std::min(lowOffset, edge.offsetM);
        highOffset = std::max(highOffset, edge.offsetM);
    }
    const double shear = (lowOffset + highOffset) / 2, drift = (highOffset - shear) * BeamGrid::nearestV;
    const double firstT = slopes.back() - drift, spanT = slopes.front() + drift - firstT;
    // Three cells to the narrowest row, within a table of 2 MiB.
    constexpr double cellsPerRow = 3, mostColumns = 8192, mostRows = 128, mostCells = 131072;
    const int columns = int(std::clamp(cellsPerRow * spanT / std::max(narrowest, 1e-9), 4.0, mostColumns));
    const int rows =
        int(std::clamp(std::ceil(drift * columns / spanT), 1.0, std::min(mostRows, mostCells / columns)));

    std::vector<float> cells;
    for (int j = 0; j < rows; ++j) {
        const double v = (j + 0.5) * BeamGrid::nearestV / rows;
        // Close to the sensor, fitted edges may cross; each is then held at the one below it.
        std::vector<double> places(edges.size());
        for (size_t k = edges.size(); k-- > 0;)
            places[k] = std::max(slopes[k] + (edges[k].offsetM - shear) * v,
                                 k + 1 < edges.size() ? places[k + 1] : -INFINITY);
        size_t edge = edges.size() - 1;
        for (int i = 0; i < columns; ++i) {
            while (edge > 0 && firstT + (i + 0.5) * spanT / columns > (places[edge] + places[edge - 1]) / 2)
                --edge;
            cells.insert(cells.end(), {float(slopes[edge]), float(edges[edge].offsetM), float(edge), 0});
        }
    }
    m_grid = {m_cells.assign(cells),
              float(shear),
              float(firstT),
              float(columns / spanT),
              float(rows) / BeamGrid::nearestV,
              columns,
              rows};
    m_gridModel = model;
}

} // namespace rangeloom
