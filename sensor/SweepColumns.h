// The columns that suit a sweep: about one a firing.
#pragma once

#include "sensor/FiringGrid.h"

namespace rangeloom {

// As few columns a turn as keep nearly all the points that more would, without empty stripes. The beams get
// phases only where their firings would otherwise fall on the edges between columns.
FiringGrid columnsOf(const Sweep& sweep);

} // namespace rangeloom
