#include "gpu/runtime/CudaCheck.h"
#include "gpu/runtime/Interop.h"

#include <cuda_gl_interop.h>

#include <utility>

namespace rangeloom {
namespace {

template <class Call>
cudaError_t forAll(const Call& call, std::vector<void*> registered, void* stream)
{
    auto* resources = reinterpret_cast<cudaGraphicsResource_t*>(registered.data());
    return registered.empty() ? cudaSuccess
                              : call(int(registered.size()), resources, static_cast<cudaStream_t>(stream));
}

} // namespace

std::shared_ptr<void> registerGlBuffer(unsigned buffer)
{
    cudaGraphicsResource_t resource = nullptr;
    checkCuda(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard),
              "share an OpenGL buffer");
    return {resource, CudaRelease<cudaGraphicsUnregisterResource>()};
}

GlMapping::GlMapping(Backend& backend, std::vector<void*> registered)
    : m_stream(backend.stream()), m_registered(std::move(registered))
{
    checkCuda(forAll(cudaGraphicsMapResources, m_registered, m_stream), "map an OpenGL buffer");
}

GlMapping::~GlMapping()
{
    forgetFailure(forAll(cudaGraphicsUnmapResources, m_registered, m_stream));
}

void* GlMapping::pointer(void* registered) const
{
    void* memory = nullptr;
    size_t bytes = 0;
    checkCuda(cudaGraphicsResourceGetMappedPointer(&memory, &bytes,
                                                   static_cast<cudaGraphicsResource_t>(registered)),
              "map an OpenGL buffer");
    return memory;
}

void GlMapping::unmap()
{
    checkCuda(forAll(cudaGraphicsUnmapResources, std::exchange(m_registered, {}), m_stream),
              "unmap an OpenGL buffer");
}

} // namespace rangeloom
