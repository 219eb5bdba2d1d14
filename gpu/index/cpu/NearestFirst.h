// The CPU's way through the last two levels of an index. With few threads, it can take the boxes from near to
// far and test each against the image just before it is drawn, which reads half as many points as a GPU's
// rounds do.
#pragma once

#include "gpu/index/DrawNode.h"

namespace rangeloom {

// Draws what can be seen of the leaves under `parents`, which are nodes of level 1 in one view.
void drawNearestFirst(const DrawNodes& parents, const IndexLevel& leafLevel);

} // namespace rangeloom
