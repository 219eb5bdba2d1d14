// A LabelMap as arrays to look up in, on either backend. C++17, for nvcc.
#pragma once

#include "core/Portable.h"

namespace rangeloom {

struct ClassTable {
    static constexpr std::int32_t missing = INT32_MIN;

    const std::int32_t* values; // null for a table that changes nothing
    std::int32_t firstKey, size;
    bool dropsInstance; // which a .label file keeps in the high 16 bits

    RL_HOST_DEVICE std::int64_t find(std::int64_t key) const
    {
        if (!values)
            return key;
        const std::int64_t place = (dropsInstance && key >= 0 ? key & 0xFFFF : key) - firstKey;
        return place >= 0 && place < size ? values[place] : missing;
    }

    // A GPU cannot refuse a key without waiting, so there one that is missing gives -1.
    RL_HOST_DEVICE std::int64_t operator()(std::int64_t key) const
    {
        const std::int64_t value = find(key);
        return values && value == missing ? -1 : value;
    }
};

} // namespace rangeloom
