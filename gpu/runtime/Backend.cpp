#include "gpu/runtime/Backend.h"

#include "core/Error.h"
#include "core/Parallel.h"

namespace rangeloom {

std::shared_ptr<void> Backend::allocate(std::int64_t bytes)
{
    std::shared_ptr<void> memory = acquire(bytes);
    *m_allocated += bytes;
    return {memory.get(), [memory, bytes, allocated = m_allocated](void*) { *allocated -= bytes; }};
}

std::unique_ptr<Backend> Backend::sibling() const
{
    std::unique_ptr<Backend> other = makeAnother();
    other->m_allocated = m_allocated;
    return other;
}

bool Backend::hasRoomFor(std::int64_t bytes) const
{
    constexpr std::int64_t worthAsking = 4 << 20; // asking takes as long as projecting a scan
    constexpr std::int64_t mostForImages = 512 << 20;
    if (!isCuda() || bytes < worthAsking)
        return true;
    const MemoryUse use = memory();
    return bytes + std::min(mostForImages, use.totalBytes / 4) <= use.freeBytes;
}

void Backend::launch(const std::function<void(const CudaQueue&)>&)
{
    fail<DeviceError>("the {} backend cannot launch CUDA kernels", name());
}

ChosenBackend chooseBackend(BackendChoice choice, double coreSeconds)
{
    constexpr double cudaStartSeconds = 0.4;
    if (choice != BackendChoice::Auto)
        return {choice == BackendChoice::Cuda ? makeCudaBackend() : makeCpuBackend(), "it was asked for"};
    if (coreSeconds / threadCount() < cudaStartSeconds)
        return {makeCpuBackend(), "the CPU finishes this before CUDA would start"};
    try {
        return {makeCudaBackend(), "a CUDA GPU is available"};
    } catch (const Error& error) {
        return {makeCpuBackend(), error.what()};
    }
}

} // namespace rangeloom
