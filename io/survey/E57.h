// ASTM's E57: scans, each in its scanner's frame with a pose. Its pictures are passed over.
#pragma once

#include "io/clouds/StoredScans.h"

namespace rangeloom {

// Reads only the XML that describes them.
StoredScans openE57(const Path& path, const Progress& progress);

} // namespace rangeloom
