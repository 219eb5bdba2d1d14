// Which files of a folder are its scans. Text and arrays may be anything else too: poses, times, calibrations
// or exported images.
#pragma once

#include "core/Error.h"

#include <vector>

namespace rangeloom {

struct FolderScans {
    std::vector<Path> files; // in order
    std::vector<std::string> notes;
    std::vector<Path> searched; // the folders that were looked into, up to theirs
};

FolderScans scansIn(const Path& folder, const Path& namedPoses);

// Those of the folder itself, or of a usual one in it, such as velodyne/. There may be none.
FolderScans findScans(const Path& folder, const Path& namedPoses);

} // namespace rangeloom
