// The scans of a file that holds several: a survey's stations, or the frames of a recording.
#pragma once

#include "core/Table.h"
#include "rangeloom/Error.h"
#include "rangeloom/Progress.h"

#include <functional>

namespace rangeloom {

struct StoredScans {
    std::string format;
    std::int64_t count = 0;

    // A scan in its own frame. Any thread may call it. Throws DataError.
    std::function<Table(std::int64_t, const Progress&)> read = {};

    std::vector<Pose> poses = {}; // of a survey: from each scan's frame to the file's
    std::function<std::int64_t(std::int64_t)> stampNs = {}; // of a recording: when a scan was measured
    std::string topic = {};                                 // likewise
    Path path = {};                                         // as it was named
    std::vector<Path> files = {};
    std::vector<std::string> notes = {};

    // Like read(), but its errors name the file and the scan.
    Table readChecked(std::int64_t index, const Progress& progress) const;

    // "frame 12", or a survey's "scan 12".
    std::string nameOf(std::int64_t index) const;
};

// A scan of a survey in the file's frame, with its scanner's pose as the viewpoint.
Table placedScan(const StoredScans& scans, std::int64_t index, const Progress& progress);

// All of them as one cloud, with the first one's viewpoint.
Table joinedScans(const StoredScans& scans, const Progress& progress);

} // namespace rangeloom
