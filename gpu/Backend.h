// A place to compute: its memory, its clock, and a queue of stages that run in order.
// A backend belongs to one thread at a time; several may exist at once.
#pragma once

#include "core/Buffer.h"
#include "core/Settings.h"

#include <atomic>

namespace rl {

struct Stage;

class Backend {
public:
    virtual ~Backend() = default;

    virtual bool isCuda() const = 0;
    const char* name() const { return isCuda() ? "cuda" : "cpu"; }

    virtual MemoryUse memory() const = 0;
    std::shared_ptr<void> allocate(std::int64_t bytes); // throws OutOfMemory
    std::int64_t allocatedBytes() const { return *m_allocated; }
    virtual void requireMemory(std::int64_t bytes) const = 0; // so that the message names a whole job's need

    // The host's side of a copy is done with when these return.
    virtual void upload(void* to, const void* from, std::int64_t bytes) = 0;
    virtual void download(void* to, const void* from, std::int64_t bytes) = 0;
    virtual void fill(void* to, int byte, std::int64_t bytes) = 0;

    virtual void run(const Stage& stage) = 0;
    virtual void finish() = 0;

    // How many teams should project `points` into `pixels`.
    virtual int teamsFor(std::int64_t points, std::int64_t pixels) const = 0;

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
    virtual std::shared_ptr<void> acquire(std::int64_t bytes) = 0;

    std::shared_ptr<std::atomic<std::int64_t>> m_allocated = std::make_shared<std::atomic<std::int64_t>>(0);
};

std::unique_ptr<Backend> makeCpuBackend();

// Throws an error that says in words why CUDA cannot be used.
std::unique_ptr<Backend> makeCudaBackend();

struct ChosenBackend {
    std::unique_ptr<Backend> backend;
    std::string reason;
};

// Auto takes whichever finishes first, given how long the work would take on one CPU core.
ChosenBackend chooseBackend(BackendChoice choice, double coreSeconds = 1e9);

} // namespace rl
