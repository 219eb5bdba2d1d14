#include "gpu/projection/ProjectionTables.h"

#include "gpu/projection/BeamGridCells.h"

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

// A point on the very edge of the view stays inside, however its angle was rounded.
constexpr float edgeRounding = 4e-7f;

ColumnGrid columnsOf(const SensorModel& model)
{
    const double left = wrappedDeg(model.fovLeftDeg) / 180;
    const double span = model.spanDeg() / 180, perHalfTurn = model.width / span;
    return {float(perHalfTurn), float(left * perHalfTurn), float(left) + edgeRounding * float(std::abs(left)),
            model.isFullTurn() ? -infinity
                               : float(left - span) - edgeRounding * float(std::abs(left - span))};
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
                                  const GivenPixels& given)
{
    Projection projection{};
    projection.kind = model.beams.empty()  ? ProjectionKind::Even
                      : given.rows.empty() ? ProjectionKind::Beams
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
    projection.columns = columnsOf(model);
    projection.layers = model.layers;
    projection.phases = phasesOf(model);
    for (const Beam& beam : model.beams) {
        projection.mostPhase = {
            std::max(projection.mostPhase.halfTurns, float(std::abs(beam.phaseDeg) / 180)),
            std::max(projection.mostPhase.sidewaysM, float(std::abs(beam.sidewaysM)))};
    }
    if (!given.columns.empty()) {
        if (given.columns.data() != m_given.columns.data())
            m_columns.share(given.columns);
        m_given.columns = given.columns;
        projection.givenColumns = m_columns.data();
    }

    const bool clamp = model.outside == Outside::Clamp;
    if (projection.kind == ProjectionKind::Even) {
        const auto down = float(model.fovDownDeg / 180);
        projection.keepUp = clamp ? 1 : projection.up + edgeRounding * std::abs(projection.up);
        projection.keepDown = clamp ? -1 : down - edgeRounding * std::abs(down);
    } else if (projection.kind == ProjectionKind::Beams) {
        if (model.beams != m_gridModel.beams || model.fovUpDeg != m_gridModel.fovUpDeg ||
            model.fovDownDeg != m_gridModel.fovDownDeg) {
            const BeamGridCells built = beamGridOf(model);
            m_grid = built.grid;
            m_grid.cells = m_cells.assign(built.cells);
            m_grid.spans = m_spans.assign(built.spans);
            m_gridModel = model;
        }
        projection.beams = m_grid;
        projection.keepUp = clamp ? -1 : 0;
        projection.keepDown = float(clamp ? model.height : model.height - 1);
    }
    if (!given.rows.empty() && (projection.kind == ProjectionKind::Rings || projection.givenColumns)) {
        if (given.rows.data() != m_given.rows.data())
            m_rings.share(given.rows);
        m_given.rows = given.rows;
        projection.rings = m_rings.data();
    }
    return projection;
}

const BeamPhase* ProjectionTables::phasesOf(const SensorModel& model)
{
    const auto hasPhase = [](const Beam& beam) { return beam.phaseDeg != 0 || beam.sidewaysM != 0; };
    if (std::none_of(model.beams.begin(), model.beams.end(), hasPhase))
        return nullptr;
    if (model.beams != m_phasedBeams) {
        std::vector<BeamPhase> phases;
        phases.reserve(model.beams.size());
        for (const Beam& beam : model.beams)
            phases.push_back({float(beam.phaseDeg / 180), float(beam.sidewaysM)});
        m_phases.assign(phases);
        m_phasedBeams = model.beams;
    }
    return m_phases.data();
}

} // namespace rangeloom
