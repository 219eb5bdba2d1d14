// A place to compute: its memory, its clock, and a queue of stages that run in order.
// A backend belongs to one thread at a time; several may exist at once.
#pragma once

#include "core/HostMemory.h"
#include "gpu/runtime/StageTypes.h"
#include "rangeloom/Context.h"
#include "rangeloom/Views.h"

#include <atomic>
#include <functional>
#include <optional>

namespace rangeloom {

class Backend {
public:
    virtual ~Backend() = default;

    virtual bool isCuda() const = 0;
    const char* name() const { return isCuda() ? "cuda" : "cpu"; }

    // Another backend of the same kind and device, for another thread. Their memory is counted together.
    std::unique_ptr<Backend> sibling() const;

    virtual MemoryUse memory() const = 0;               // on a GPU, within limitGpuMemory()
    std::shared_ptr<void> allocate(std::int64_t bytes); // throws OutOfMemory
    // Memory of the host that stages can use, which a GPU does over the bus, some fifty times slower.
    virtual std::shared_ptr<void> allocateOnHost(std::int64_t bytes) { return allocate(bytes); }
    // Whether a GPU can give that much to a cloud and still have room for its images. The CPU has nowhere
    // else to put it, so there it is always true.
    bool hasRoomFor(std::int64_t bytes) const;
    std::shared_ptr<void> allocateAnywhere(std::int64_t bytes)
    {
        return hasRoomFor(bytes) ? allocate(bytes) : allocateOnHost(bytes);
    }
    std::int64_t allocatedBytes() const { return *m_allocated; }
    // Throws OutOfMemory before a job's first allocation, so that the message names all that the job needs.
    virtual void requireMemory(std::int64_t bytes) const = 0;
    // Frees what Thrust's algorithms have borrowed, which is otherwise kept for their next call.
    virtual void releaseScratch() {}
    // Whether a caller's pointer can be used as that kind of memory.
    virtual bool canUse(const void* pointer, Memory kind) const = 0;

    // When these return, the host's memory has been read or filled.
    virtual void upload(void* to, const void* from, std::int64_t bytes) = 0;
    virtual void download(void* to, const void* from, std::int64_t bytes) = 0;
    virtual void fill(void* to, int byte, std::int64_t bytes) = 0;

    template <class Stage>
    void run(const Stage& stage)
    {
#if RANGELOOM_HAS_CUDA
        if (isCuda())
            return launch([&stage](const CudaQueue& queue) { runOnCuda(stage, queue); });
#endif
        runOnCpu(stage);
    }

    // Waits for the queue.
    virtual void finish() = 0;

    // How many teams of workers should project `points` into each of `images` images of `pixels`.
    virtual int teamsFor(std::int64_t points, std::int64_t pixels, int images) const = 0;

    // Marks this place in the queue. The last `stampsKept` marks can be compared, which waits for them.
    static constexpr int stampsKept = 32;
    virtual int stamp() = 0;
    virtual double msBetween(int fromStamp, int toStamp) = 0;

    // The CUDA stream, or null.
    virtual void* stream() const = 0;

    template <class Work>
    double timeMs(const Work& work)
    {
        const int start = stamp();
        work();
        return msBetween(start, stamp());
    }

private:
    virtual std::unique_ptr<Backend> makeAnother() const = 0;
    virtual std::shared_ptr<void> acquire(std::int64_t bytes) = 0;
    virtual void launch(const std::function<void(const CudaQueue&)>& kernels);

    std::shared_ptr<std::atomic<std::int64_t>> m_allocated = std::make_shared<std::atomic<std::int64_t>>(0);
};

std::unique_ptr<Backend> makeCpuBackend();

// On that GPU or else the current one, with a borrowed stream or else one of its own. Throws DeviceError,
// saying why, where CUDA cannot be used.
std::unique_ptr<Backend> makeCudaBackend(std::optional<CUstream_st*> stream = {},
                                         std::optional<int> device = {});

struct ChosenBackend {
    std::unique_ptr<Backend> backend;
    std::string reason;
};

// Auto takes whichever finishes first, given how long the work would take on one CPU core.
ChosenBackend chooseBackend(BackendChoice choice, double coreSeconds = 1e9);

} // namespace rangeloom
