// Fills the table of BeamGrid.h from a sensor model.
#pragma once

#include "gpu/projection/BeamGrid.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

struct BeamGridCells {
    BeamGrid grid; // but for its pointer to the cells
    std::vector<float> cells;
};

BeamGridCells beamGridOf(const SensorModel& model);

} // namespace rangeloom
