// The process's own limit on GPU memory, which limitGpuMemory() sets, and what is held against it.
#pragma once

#include "core/HostMemory.h"

namespace rangeloom::gpuBudget {

std::int64_t limitBytes(); // vast if there is none

// Throws OutOfMemory, having taken nothing, if that would pass the limit.
void take(std::int64_t bytes);
void giveBack(std::int64_t bytes);

// A device's memory, as far as the limit lets it be used.
MemoryUse within(MemoryUse device);

} // namespace rangeloom::gpuBudget
