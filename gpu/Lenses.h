// Builds the lenses that stages take from sensor models and cameras.
#pragma once

#include "core/Pose.h"
#include "core/SensorModel.h"
#include "gpu/DeviceArray.h"
#include "gpu/stages/Lens.h"

namespace rl {

inline Vec3 narrow(const glm::dvec3& v)
{
    return {float(v.x), float(v.y), float(v.z)};
}

// `origin` is that of the cloud's coordinates.
SensorFrame frameOf(const Pose& pose, const glm::dvec3& origin);

// The camera looks along its x axis, with z up, as a sensor does.
Lens pinholeLens(const Pose& camera, const glm::dvec3& origin, int width, int height, double focalPx);

// Owns the tables that a sensor's lens points to.
class SensorLens {
public:
    explicit SensorLens(Backend& backend) : m_cells(backend), m_rings(backend) {}

    // With `rings`, each point's row is that given, not its nearest beam. The result is valid until the next
    // call.
    Lens make(const SensorModel& model, const Pose& pose, const glm::dvec3& origin,
              const Buffer<std::uint16_t>& rings = {});

private:
    void buildGrid(const SensorModel& model);

    SensorModel m_gridModel;
    BeamGrid m_grid{};
    DeviceArray<float> m_cells;
    Buffer<std::uint16_t> m_hostRings;
    DeviceArray<std::uint16_t> m_rings;
};

} // namespace rl
