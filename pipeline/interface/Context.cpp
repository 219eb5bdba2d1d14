#include "rangeloom/Context.h"

#include "gpu/runtime/Backend.h"

namespace rangeloom {

Context Context::cpu()
{
    return Context(makeCpuBackend());
}

Context Context::cuda(CUstream_st* stream, std::optional<int> device)
{
    return Context(makeCudaBackend(stream, device));
}

Context Context::best(CUstream_st* stream)
{
    try {
        return cuda(stream);
    } catch (const Error& error) { // no usable GPU, or one that is full
        Context context = cpu();
        context.m_whyNotCuda = error.what();
        return context;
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
