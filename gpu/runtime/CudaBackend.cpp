// The CUDA backend's stream, memory and events. CudaSystem.cuh runs its stages.
#include "core/Error.h"
#include "core/Parallel.h"
#include "gpu/runtime/Backend.h"
#include "gpu/runtime/CudaCheck.h"
#include "gpu/runtime/Devices.h"
#include "gpu/runtime/EmptyStage.h"
#include "gpu/runtime/GpuBudget.h"

#include <array>

namespace rangeloom {
namespace {

using Event = CudaOwned<cudaEvent_t, cudaEventDestroy>;

Event makeEvent(unsigned flags)
{
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreateWithFlags(&event, flags), "create an event");
    return Event(event);
}

int currentDevice()
{
    int device = 0;
    checkCuda(cudaGetDevice(&device), "query the GPU");
    return device;
}

// Makes a GPU current for a while, since the calling thread may have chosen another.
class DeviceScope {
public:
    explicit DeviceScope(int device) : m_before(currentDevice()), m_switched(device != m_before)
    {
        if (m_switched)
            checkCuda(cudaSetDevice(device), "select the GPU");
    }
    ~DeviceScope()
    {
        if (m_switched)
            forgetFailure(cudaSetDevice(m_before));
    }
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;

private:
    int m_before;
    bool m_switched;
};

// All work is on one stream, so a block can be lent again as soon as it is given back.
class ScratchPool final : public ScratchMemory {
public:
    explicit ScratchPool(Backend& backend) : m_backend(backend) {}

    void* borrow(std::size_t bytes) override
    {
        auto block = std::find_if(m_blocks.begin(), m_blocks.end(),
                                  [&](const Block& b) { return !b.lent && b.bytes >= bytes; });
        if (block == m_blocks.end())
            block = m_blocks.insert(block, {m_backend.allocate(std::int64_t(bytes)), bytes});
        block->lent = true;
        return block->memory.get();
    }

    void giveBack(void* memory) override
    {
        for (Block& block : m_blocks)
            block.lent &= block.memory.get() != memory;
    }

    void release() { m_blocks.clear(); }

private:
    struct Block {
        std::shared_ptr<void> memory;
        std::size_t bytes;
        bool lent = false;
    };

    Backend& m_backend;
    std::vector<Block> m_blocks;
};

class CudaBackend final : public Backend {
public:
    explicit CudaBackend(std::optional<cudaStream_t> borrowed) : m_stream(borrowed.value_or(nullptr))
    {
        if (!borrowed) {
            checkCuda(cudaStreamCreateWithFlags(&m_stream, cudaStreamNonBlocking), "start");
            m_ownStream.reset(m_stream);
        }
        checkCuda(cudaDeviceGetAttribute(&m_multiprocessors, cudaDevAttrMultiProcessorCount, m_device),
                  "query the GPU");
        checkCuda(cudaDeviceGetAttribute(&m_computeMajor, cudaDevAttrComputeCapabilityMajor, m_device),
                  "query the GPU");
        for (Event& event : m_stamps)
            event = makeEvent(cudaEventDefault);
        for (Staging& staging : m_staging) {
            void* memory = nullptr;
            checkCuda(cudaMallocHost(&memory, stagingBytes), "pin host memory");
            staging = {CudaOwned<void*, cudaFreeHost>(memory), makeEvent(cudaEventDisableTiming)};
        }
    }

    // An upload may still be reading the pinned memory. A borrowed stream may be gone, so this waits on
    // events.
    ~CudaBackend() override
    {
        if (isForkedFromCuda())
            return;
        for (const Staging& staging : m_staging)
            forgetFailure(cudaEventSynchronize(staging.free.get()));
    }

    bool isCuda() const override { return true; }
    void* stream() const override { return m_stream; }
    void releaseScratch() override { m_scratch.release(); }

    bool canUse(const void* pointer, Memory kind) const override
    {
        const DeviceScope scope(m_device);
        cudaPointerAttributes attributes{};
        checkCuda(cudaPointerGetAttributes(&attributes, pointer), "query a pointer");
        if (attributes.type == cudaMemoryTypeDevice)
            return kind == Memory::Device && attributes.device == m_device;
        return kind == Memory::Host ||
               attributes.devicePointer == pointer; // managed and mapped memory are both
    }

    MemoryUse memory() const override
    {
        const DeviceScope scope(m_device);
        size_t free = 0, total = 0;
        checkCuda(cudaMemGetInfo(&free, &total), "query memory");
        return gpuBudget::within({std::int64_t(free), std::int64_t(total)});
    }

    void requireMemory(std::int64_t bytes) const override
    {
        if (bytes > stagingBytes && bytes > memory().freeBytes)
            failOutOfMemory("GPU memory", double(bytes), double(memory().freeBytes));
    }

    std::shared_ptr<void> acquire(std::int64_t bytes) override
    {
        const DeviceScope scope(m_device);
        gpuBudget::take(bytes);
        void* memory = nullptr;
        const cudaError_t status = cudaMalloc(&memory, std::max<std::int64_t>(bytes, 1));
        if (status != cudaSuccess)
            gpuBudget::giveBack(bytes);
        checkCuda(status, "allocate", bytes);
        return {memory, [bytes](void* held) {
                    CudaRelease<cudaFree>()(held);
                    gpuBudget::giveBack(bytes);
                }};
    }

    std::shared_ptr<void> allocateOnHost(std::int64_t bytes) override
    {
        // Pinning huge pages that all cores have touched is several times quicker than cudaMallocHost.
        constexpr std::int64_t page = 4096, chunk = 8 << 20;
        const std::int64_t whole = (std::max(bytes, chunk) + page - 1) / page * page;
        const std::shared_ptr<void> memory = allocateHost(whole);
        parallelChunks(whole, chunk, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t at = begin; at < end; at += page)
                static_cast<char*>(memory.get())[at] = 0;
        });
        const DeviceScope scope(m_device);
        checkCuda(cudaHostRegister(memory.get(), whole, cudaHostRegisterMapped), "pin host memory");
        std::shared_ptr<void> pinned(memory.get(), [memory](void* held) {
            if (isForkedFromCuda())
                return;
            forgetFailure(cudaDeviceSynchronize()); // as cudaFree does
            forgetFailure(cudaHostUnregister(held));
        });
        if (!canUse(pinned.get(), Memory::Device))
            fail<OutOfMemory>("not enough GPU memory, and this GPU cannot read the host's");
        return pinned;
    }

    std::unique_ptr<Backend> makeAnother() const override
    {
        const DeviceScope scope(m_device);
        return std::make_unique<CudaBackend>(std::nullopt);
    }

    // All cores fill one pinned buffer while the bus drains the others.
    void upload(void* to, const void* from, std::int64_t bytes) override
    {
        const DeviceScope scope(m_device);
        for (std::int64_t done = 0; done < bytes; done += stagingBytes) {
            const Staging& staging = m_staging[m_nextStaging++ % m_staging.size()];
            const std::int64_t part = std::min(stagingBytes, bytes - done);
            checkCuda(cudaEventSynchronize(staging.free.get()), "upload");
            parallelCopy(staging.memory.get(), static_cast<const char*>(from) + done, part);
            checkCuda(cudaMemcpyAsync(static_cast<char*>(to) + done, staging.memory.get(), part,
                                      cudaMemcpyDefault, m_stream),
                      "upload");
            checkCuda(cudaEventRecord(staging.free.get(), m_stream), "upload");
        }
    }

    void download(void* to, const void* from, std::int64_t bytes) override
    {
        const DeviceScope scope(m_device);
        void* pinned = m_staging[0].memory.get();
        for (std::int64_t done = 0; done < bytes; done += stagingBytes) {
            const std::int64_t part = std::min(stagingBytes, bytes - done);
            checkCuda(cudaMemcpyAsync(pinned, static_cast<const char*>(from) + done, part, cudaMemcpyDefault,
                                      m_stream),
                      "download");
            finish();
            parallelCopy(static_cast<char*>(to) + done, pinned, part);
        }
    }

    void fill(void* to, int byte, std::int64_t bytes) override
    {
        const DeviceScope scope(m_device);
        if (bytes > 0)
            checkCuda(cudaMemsetAsync(to, byte, bytes, m_stream), "fill memory");
    }

    void launch(const std::function<void(const CudaQueue&)>& kernels) override
    {
        const DeviceScope scope(m_device);
        try {
            kernels({m_stream, m_multiprocessors, &m_scratch, m_computeMajor});
        } catch (const Error&) {
            throw;
        } catch (const std::runtime_error& error) { // Thrust's
            cudaGetLastError();
            fail<DeviceError>("CUDA failed to launch a kernel: {}", error.what());
        }
        checkCuda(cudaGetLastError(), "launch a kernel");
    }

    void finish() override
    {
        const DeviceScope scope(m_device);
        checkCuda(cudaStreamSynchronize(m_stream), "run a kernel");
    }

    int teamsFor(std::int64_t points, std::int64_t, int images) const override
    {
        // With fewer, some multiprocessors are idle at the end; with more, adding up the counters takes
        // longer.
        constexpr int teamsPerMultiprocessor = 96;
        const int most = std::max(1, teamsPerMultiprocessor * m_multiprocessors / images);
        return int(std::clamp<std::int64_t>(blocksFor(points), 1, most));
    }

    int stamp() override
    {
        const DeviceScope scope(m_device);
        m_lastStamp = (m_lastStamp + 1) % stampsKept;
        checkCuda(cudaEventRecord(m_stamps[m_lastStamp].get(), m_stream), "record an event");
        return m_lastStamp;
    }

    double msBetween(int fromStamp, int toStamp) override
    {
        float ms = 0;
        checkCuda(cudaEventSynchronize(m_stamps[toStamp].get()), "run a kernel");
        checkCuda(cudaEventElapsedTime(&ms, m_stamps[fromStamp].get(), m_stamps[toStamp].get()),
                  "read an event");
        return ms;
    }

private:
    static constexpr std::int64_t stagingBytes = 8 << 20;

    struct Staging {
        CudaOwned<void*, cudaFreeHost> memory;
        Event free;
    };

    int m_device = currentDevice();
    cudaStream_t m_stream;
    CudaOwned<cudaStream_t, cudaStreamDestroy> m_ownStream; // empty if it is borrowed
    ScratchPool m_scratch{*this};
    int m_multiprocessors = 0, m_computeMajor = 0;
    std::array<Event, stampsKept> m_stamps;
    int m_lastStamp = 0;
    std::array<Staging, 4> m_staging;
    size_t m_nextStaging = 0;
};

} // namespace

void checkCuda(cudaError_t status, const char* doing, std::int64_t bytes)
{
    if (status == cudaSuccess)
        return;
    cudaGetLastError();
    size_t free = 0, total = 0;
    if (status == cudaErrorMemoryAllocation && bytes > 0 && cudaMemGetInfo(&free, &total) == cudaSuccess)
        failOutOfMemory("GPU memory", double(bytes), double(free));
    if (status == cudaErrorMemoryAllocation)
        fail<OutOfMemory>("not enough memory for CUDA to {}", doing);
    fail<DeviceError>("CUDA failed to {}: {} ({})", doing, cudaGetErrorString(status),
                      cudaGetErrorName(status));
}

std::unique_ptr<Backend> makeCudaBackend(std::optional<CUstream_st*> stream, std::optional<int> device)
{
    if (const CudaFacts facts = cudaFacts(); facts.devices.empty())
        throw DeviceError(facts.problem);
    const DeviceScope scope(device.value_or(currentDevice()));
    auto backend = std::make_unique<CudaBackend>(stream);
    backend->run(EmptyKernel());
    return backend;
}

} // namespace rangeloom
