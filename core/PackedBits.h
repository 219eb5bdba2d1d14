// A bit for each point, as stages read it. C++17, for nvcc.
#pragma once

#include "core/Portable.h"

namespace rangeloom {

struct PackedBits {
    const std::uint32_t* words; // null where no bit is set

    RL_HOST_DEVICE bool operator[](std::int64_t index) const { return words[index >> 5] >> (index & 31) & 1; }
};

} // namespace rangeloom
