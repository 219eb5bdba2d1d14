// Fills the table of BeamGrid.h from a sensor model.
#pragma once

#include "gpu/projection/BeamGrid.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

struct BeamGridCells {
    BeamGrid grid; // but for its pointers
    std::vector<float> cells;
    std::vector<RowSpan> spans;
};

BeamGridCells beamGridOf(const SensorModel& model);

} // namespace rangeloom
