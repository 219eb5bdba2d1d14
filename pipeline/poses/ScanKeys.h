// What tells the scans on disk apart: the numbers in their names, and their times.
#pragma once

#include "core/Error.h"

#include <vector>

namespace rangeloom {

// Beside the scan, or else beside its folder. It need not exist.
Path fileNear(const Path& scan, const char* name);

struct ScanKeys {
    std::int64_t count = 0;
    std::vector<double> numbers = {}; // from the names, if those count the scans
    std::vector<double> stamps = {};  // in whatever unit they were written: the names, or else the times file
    Path timesFile = {};              // times.txt or timestamps.txt; it need not exist
    std::string whyNoStamps = {};     // where that file is there, but cannot be used

    // Each list is empty unless it has a value for every scan.
    static ScanKeys of(const std::vector<Path>& scans);
    static ScanKeys ofNames(const std::vector<Path>& scans); // without the times file

    std::vector<double> timesS() const;
};

} // namespace rangeloom
