// The columns that suit a sweep: about one a firing, over the azimuths that it covers.
#pragma once

#include "sensor/Arc.h"
#include "sensor/FiringGrid.h"

namespace rangeloom {

// As few columns a turn as keep nearly all the points that more would, without empty stripes. The beams get
// phases only where their firings would otherwise fall on the edges between columns.
FiringGrid columnsOf(const Sweep& sweep);

enum class Strays { LeftOut, Covered };

// `beams` are the sweep's, with any phases.
Arc arcOf(const Sweep& sweep, const std::vector<Beam>& beams, Strays strays);

} // namespace rangeloom
