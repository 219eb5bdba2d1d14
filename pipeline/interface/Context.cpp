#include "rangeloom/Context.h"

#include "gpu/runtime/Backend.h"

namespace rangeloom {

Context Context::cpu()
{
    return Context(makeCpuBackend());
}

Context Context::cuda(CUstream_st* stream)
{
    return Context(makeCudaBackend(stream));
}

Context Context::best()
{
    try {
        return cuda();
    } catch (const Error&) { // no usable GPU, or one that is full
        return cpu();
    }
}

bool Context::isCuda() const
{
    return m_backend->isCuda();
}

void Context::synchronize() const
{
    m_backend->finish();
}

} // namespace rangeloom
