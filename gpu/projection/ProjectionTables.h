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

// Owns the tables that a sensor's projection points to.
class ProjectionTables {
public:
    explicit ProjectionTables(Backend& backend) : m_cells(backend), m_rings(backend) {}

    // With `rings`, each point's row is that given, not its nearest beam. The result is valid until the next
    // call.
    Projection make(const SensorModel& model, const Pose& pose, const glm::dvec3& origin,
                    const SharedArray<std::uint16_t>& rings = {});

private:
    void buildGrid(const SensorModel& model);

    SensorModel m_gridModel;
    BeamGrid m_grid{};
    DeviceArray<float> m_cells;
    SharedArray<std::uint16_t> m_hostRings;
    DeviceArray<std::uint16_t> m_rings;
};

} // namespace rangeloom
