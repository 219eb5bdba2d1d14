// A kernel that does nothing. Launching it shows whether this build has machine code for the GPU.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

struct EmptyKernel {};

template <class System>
void execute(System& system, const EmptyKernel&)
{
    system.forEach(1, [] RL_DEVICE(std::int64_t) {});
}

RL_STAGE(EmptyKernel);

} // namespace rangeloom
