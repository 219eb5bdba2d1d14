#include "core/HostMemory.h"

#include "core/Container.h"
#include "core/Error.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace rangeloom {

MemoryUse hostMemory()
{
    MemoryUse use;
    std::ifstream file("/proc/meminfo");
    std::int64_t kibibytes = 0;
    for (std::string key, unit; file >> key >> kibibytes && std::getline(file, unit);) {
        if (key == "MemTotal:")
            use.totalBytes = kibibytes * 1024;
        else if (key == "MemAvailable:")
            use.freeBytes = kibibytes * 1024;
    }
    static const Container container;
    if (const std::optional<MemoryUse> limit = container.memory())
        use = {std::min(use.freeBytes, limit->freeBytes), std::min(use.totalBytes, limit->totalBytes)};
    return use;
}

void requireHostMemory(std::int64_t bytes)
{
    constexpr std::int64_t worthAsking = 16 << 20; // asking takes far less time than filling this much
    if (bytes < worthAsking)
        return;
    const MemoryUse use = hostMemory();
    if (use.totalBytes > 0 && bytes > use.freeBytes)
        failOutOfMemory("memory", double(bytes), double(use.freeBytes));
}

std::shared_ptr<void> allocateHost(std::int64_t bytes)
{
    requireHostMemory(bytes);
    // Huge pages make the first touch of a large array several times faster.
    constexpr std::int64_t hugePage = 2 << 20;
    const bool huge = bytes >= 2 * hugePage;
    void* memory = nullptr;
    if (posix_memalign(&memory, huge ? hugePage : 64, std::max<std::int64_t>(bytes, 1)) != 0)
        fail<OutOfMemory>("not enough memory: the system refused {} more bytes", bytes);
    if (huge)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return {memory, std::free};
}

} // namespace rangeloom
