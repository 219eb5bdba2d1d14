// Takes the place of CudaBaselines.cu in a build without a CUDA toolkit.
#include "bench/Baselines.h"
#include "core/Error.h"

namespace rl {

void runBaselineOnCuda(const Baseline&, void*)
{
    fail("this build has no CUDA");
}

} // namespace rl
