// Takes the place of the Cuda*.cpp files in a build without a CUDA toolkit.
#include "gpu/Devices.h"
#include "gpu/Interop.h"

namespace rl {
namespace {

constexpr const char* problem = "this build has no CUDA; install a CUDA toolkit and build again";

} // namespace

CudaFacts cudaFacts()
{
    return {{}, {}, {}, problem};
}

std::unique_ptr<Backend> makeCudaBackend()
{
    throw Error(problem);
}

std::shared_ptr<void> registerGlBuffer(unsigned)
{
    throw Error(problem);
}

GlMapping::GlMapping(Backend& backend, std::vector<void*> registered)
    : m_stream(backend.stream()), m_registered(std::move(registered))
{
}

GlMapping::~GlMapping() = default;

void* GlMapping::pointer(void*) const
{
    throw Error(problem);
}

void GlMapping::unmap() {}

} // namespace rl
