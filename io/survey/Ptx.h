// Leica's PTX: scans as text, each a header with its pose and then its grid, column by column.
#pragma once

#include "io/clouds/StoredScans.h"

namespace rangeloom {

// Counts the lines, and reads the headers.
StoredScans openPtx(const Path& path, const Progress& progress);

} // namespace rangeloom
