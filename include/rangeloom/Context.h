// Where the work runs: on the CPU's cores, or on a CUDA stream. Both give the same bits.
#pragma once

#include "rangeloom/Error.h"

#include <cstdint>
#include <memory>
#include <optional>

struct CUstream_st; // cudaStream_t is a pointer to this

namespace rangeloom {

class Backend;

// For whole jobs on files, which make their own contexts. Auto takes whichever would finish first.
enum class BackendChoice { Auto, Cuda, Cpu };

// Caps the GPU memory that the library allocates from now on, in the whole process; unset lifts the cap.
// CUDA's own is not counted. A cloud or a Map that does not fit stays in the host's memory, and gives the
// same images.
RANGELOOM_API void limitGpuMemory(std::optional<std::int64_t> bytes);

// Caps the CPU threads that the library uses from now on, in the whole process; unset lifts the cap. A
// process that was forked after its parent used the library has one thread, whatever the cap.
RANGELOOM_API void limitThreads(std::optional<int> threads);

// Copies refer to the same context, which lasts as long as any of them, or anything made with them.
// One thread at a time may use a context and what was made with it; give each thread its own.
class RANGELOOM_API Context {
public:
    static Context cpu();

    // On that GPU, or else the one that is current. All work is queued on `stream`, which is borrowed and
    // must outlive the last call. Throws DeviceError, saying why, where CUDA cannot run.
    static Context cuda(CUstream_st* stream = nullptr, std::optional<int> device = {});

    // cuda() where it can run, else cpu().
    static Context best(CUstream_st* stream = nullptr);

    Context(const Context&) = default; // moving copies too, so that the source stays usable
    Context& operator=(const Context&) = default;

    bool isCuda() const;
    const std::string& whyNotCuda() const { return m_whyNotCuda; } // where best() took the CPU

    // Waits for the work that is queued. Throws DeviceError if it failed.
    void synchronize() const;

    // For the library's own use.
    Backend& backend() const { return *m_backend; }

private:
    explicit Context(std::shared_ptr<Backend> backend) : m_backend(std::move(backend)) {}

    std::shared_ptr<Backend> m_backend;
    std::string m_whyNotCuda;
};

} // namespace rangeloom
