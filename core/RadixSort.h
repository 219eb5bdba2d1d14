// A stable sort of 32-bit keys with their values, on all cores.
#pragma once

#include <cstdint>

namespace rangeloom {

// Takes 8 more bytes for each pair while it runs.
void radixSortByKey(std::uint32_t* keys, std::uint32_t* values, std::int64_t count);

} // namespace rangeloom
