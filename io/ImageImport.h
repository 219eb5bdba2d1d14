// Reads an exported range image back into points.
#pragma once

#include "core/Error.h"
#include "core/Table.h"

namespace rl {

// One point for each pixel that is not empty, in the frame of the original cloud, with the fields
// that the file holds. Stored coordinates are used where there are any; else the pixel's centre is.
Table unproject(const Path& path);

} // namespace rl
