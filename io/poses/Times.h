// Times as people store them: numbers in any unit from seconds to nanoseconds, or dates.
#pragma once

#include "core/Error.h"

#include <vector>

namespace rangeloom {

// A number, or the seconds since 1970 of a date such as "2011-09-26 13:02:25.964389445". Throws otherwise.
double timeIn(std::string_view cell);

// 1, 1e3, 1e6 or 1e9, from how large the times are and how fast they grow.
double unitsPerSecondOf(std::vector<double> times);

struct TimesFile {
    std::vector<double> times;   // in the file's unit
    std::vector<double> numbers; // of the scans that they belong to, if the file has them
};

// A line holds a time; seconds and nanoseconds; or a scan's number or name, and then its time. There may be
// titles. Throws FileError.
TimesFile readTimes(const Path& path);

} // namespace rangeloom
