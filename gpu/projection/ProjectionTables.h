// Makes the Projection that stages take, from a sensor model or a camera.
#pragma once

#include "core/Geometry.h"
#include "gpu/projection/Projection.h"
#include "gpu/runtime/DeviceArray.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

// The camera looks along its x axis, with z up, as a sensor does. `origin` is that of the cloud's
// coordinates.
Projection pinholeProjection(const Pose& camera, const glm::dvec3& origin, int width, int height,
                             double focalPx);

// What is known of each point of a cloud beforehand. Either may be empty; both are padded to whole blocks.
struct GivenPixels {
    SharedArray<std::uint16_t> rows = {}; // in place of its nearest beam's; or, with columns, of its even row
    SharedArray<std::uint16_t> columns = {}; // in place of its azimuth's
};

// Owns the tables that a sensor's projection points to.
class ProjectionTables {
public:
    explicit ProjectionTables(Backend& backend)
        : m_cells(backend), m_spans(backend), m_phases(backend), m_rings(backend), m_columns(backend)
    {
    }

    // The result is valid until the next call.
    Projection make(const SensorModel& model, const Pose& pose, const glm::dvec3& origin,
                    const GivenPixels& given = {});

private:
    const BeamPhase* phasesOf(const SensorModel& model);

    SensorModel m_gridModel;
    BeamGrid m_grid{};
    DeviceArray<float> m_cells;
    DeviceArray<RowSpan> m_spans;
    std::vector<Beam> m_phasedBeams;
    DeviceArray<BeamPhase> m_phases;
    GivenPixels m_given;
    DeviceArray<std::uint16_t> m_rings, m_columns;
};

} // namespace rangeloom
