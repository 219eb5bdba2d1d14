// The host's memory: how much there is, and allocating from it.
#pragma once

#include <cstdint>
#include <memory>

namespace rangeloom {

struct MemoryUse {
    std::int64_t freeBytes = 0;
    std::int64_t totalBytes = 0;
};

// Within the limit of the container, if there is one.
MemoryUse hostMemory();

// Throws OutOfMemory. Linux grants more than it has and kills the process later, so large requests ask first.
void requireHostMemory(std::int64_t bytes);

std::shared_ptr<void> allocateHost(std::int64_t bytes);

} // namespace rangeloom
