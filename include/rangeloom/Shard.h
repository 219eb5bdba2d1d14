// One of several equal parts of a job, for processes that share it and write into one folder at once.
#pragma once

#include "rangeloom/Error.h"

#include <cstdint>

namespace rangeloom {

struct RANGELOOM_API Shard {
    std::int64_t index = 0; // from 0
    std::int64_t count = 1;

    void validate() const; // throws UsageError
    bool isWhole() const { return count == 1; }

    // It takes the scans from first() up to but not including end(), which may be none.
    std::int64_t first(std::int64_t scans) const { return index * scans / count; }
    std::int64_t end(std::int64_t scans) const { return (index + 1) * scans / count; }
};

} // namespace rangeloom
