// The CUDA backend's stream, memory and events. Its kernels are in CudaStages.cu.
#include "core/Parallel.h"
#include "gpu/Backend.h"
#include "gpu/CudaCheck.h"
#include "gpu/Devices.h"
#include "gpu/Stage.h"

namespace rl {
namespace {

using Event = CudaOwned<cudaEvent_t, cudaEventDestroy>;

Event makeEvent(unsigned flags)
{
    cudaEvent_t event = nullptr;
    checkCuda(cudaEventCreateWithFlags(&event, flags), "create an event");
    return Event(event);
}

class CudaBackend final : public Backend {
public:
    CudaBackend()
    {
        cudaStream_t stream = nullptr;
        checkCuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "start");
        m_stream.reset(stream);
        checkCuda(cudaDeviceGetAttribute(&m_multiprocessors, cudaDevAttrMultiProcessorCount, 0),
                  "query the GPU");
        for (Event& event : m_stamps)
            event = makeEvent(cudaEventDefault);
        for (Staging& staging : m_staging) {
            void* memory = nullptr;
            checkCuda(cudaMallocHost(&memory, stagingBytes), "pin host memory");
            staging = {CudaOwned<void*, cudaFreeHost>(memory), makeEvent(cudaEventDisableTiming)};
        }
    }

    ~CudaBackend() override { forgetFailure(cudaStreamSynchronize(m_stream.get())); }

    bool isCuda() const override { return true; }
    void* stream() const override { return m_stream.get(); }

    MemoryUse memory() const override
    {
        size_t free = 0, total = 0;
        checkCuda(cudaMemGetInfo(&free, &total), "query memory");
        return {std::int64_t(free), std::int64_t(total)};
    }

    void requireMemory(std::int64_t bytes) const override
    {
        if (bytes > stagingBytes && bytes > memory().freeBytes)
            throw OutOfMemory("GPU memory", double(bytes), double(memory().freeBytes));
    }

    std::shared_ptr<void> acquire(std::int64_t bytes) override
    {
        void* memory = nullptr;
        checkCuda(cudaMalloc(&memory, std::max<std::int64_t>(bytes, 1)), "allocate", bytes);
        return {memory, CudaRelease<cudaFree>()};
    }

    // All cores fill one pinned buffer while the bus drains the others.
    void upload(void* to, const void* from, std::int64_t bytes) override
    {
        for (std::int64_t done = 0; done < bytes; done += stagingBytes) {
            const Staging& staging = m_staging[m_nextStaging++ % m_staging.size()];
            const std::int64_t part = std::min(stagingBytes, bytes - done);
            checkCuda(cudaEventSynchronize(staging.free.get()), "upload");
            parallelCopy(staging.memory.get(), static_cast<const char*>(from) + done, part);
            checkCuda(cudaMemcpyAsync(static_cast<char*>(to) + done, staging.memory.get(), part,
                                      cudaMemcpyHostToDevice, m_stream.get()),
                      "upload");
            checkCuda(cudaEventRecord(staging.free.get(), m_stream.get()), "upload");
        }
    }

    void download(void* to, const void* from, std::int64_t bytes) override
    {
        void* pinned = m_staging[0].memory.get();
        for (std::int64_t done = 0; done < bytes; done += stagingBytes) {
            const std::int64_t part = std::min(stagingBytes, bytes - done);
            checkCuda(cudaMemcpyAsync(pinned, static_cast<const char*>(from) + done, part,
                                      cudaMemcpyDeviceToHost, m_stream.get()),
                      "download");
            finish();
            parallelCopy(static_cast<char*>(to) + done, pinned, part);
        }
    }

    void fill(void* to, int byte, std::int64_t bytes) override
    {
        if (bytes > 0)
            checkCuda(cudaMemsetAsync(to, byte, bytes, m_stream.get()), "fill memory");
    }

    void run(const Stage& stage) override
    {
        try {
            runOnCuda(stage, m_stream.get(), m_multiprocessors);
        } catch (const std::runtime_error& error) {
            cudaGetLastError();
            fail("CUDA failed to launch a kernel: {}", error.what());
        }
        checkCuda(cudaGetLastError(), "launch a kernel");
    }

    void finish() override { checkCuda(cudaStreamSynchronize(m_stream.get()), "run a kernel"); }

    int teamsFor(std::int64_t points, std::int64_t) const override
    {
        constexpr std::int64_t teamsPerMultiprocessor =
            96; // fewer leave a long tail, and more spend longer counting
        return int(
            std::clamp<std::int64_t>(blocksFor(points), 1, teamsPerMultiprocessor * m_multiprocessors));
    }

    int stamp() override
    {
        m_lastStamp = (m_lastStamp + 1) % stampsKept;
        checkCuda(cudaEventRecord(m_stamps[m_lastStamp].get(), m_stream.get()), "record an event");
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

    CudaOwned<cudaStream_t, cudaStreamDestroy> m_stream;
    int m_multiprocessors = 0;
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
        throw OutOfMemory("GPU memory", double(bytes), double(free));
    fail("CUDA failed to {}: {} ({})", doing, cudaGetErrorString(status), cudaGetErrorName(status));
}

std::unique_ptr<Backend> makeCudaBackend()
{
    if (const CudaFacts facts = cudaFacts(); facts.devices.empty())
        throw Error(facts.problem);
    auto backend = std::make_unique<CudaBackend>();
    // One point, to find out now whether this build has code for this GPU.
    const std::shared_ptr<void> memory = backend->allocate(3 * sizeof(float));
    auto* xyz = static_cast<float*>(memory.get());
    backend->run(GenerateCube{{xyz, xyz + 1, xyz + 2, 1}, 0, 1, 0});
    backend->finish();
    return backend;
}

} // namespace rl
