// Host loops over all cores.
#pragma once

#include <cstdint>
#include <functional>

namespace rl {

int threadCount();

// Calls `work(begin, end)` for consecutive chunks of [0, count), each `chunk` long but the last.
void parallelChunks(std::int64_t count, std::int64_t chunk,
                    const std::function<void(std::int64_t, std::int64_t)>& work);

inline void parallelEach(std::int64_t count, const std::function<void(std::int64_t)>& work)
{
    parallelChunks(count, 1, [&](std::int64_t index, std::int64_t) { work(index); });
}

void parallelCopy(void* to, const void* from, std::size_t bytes);

// Runs `work` on the calling thread alone, loops inside it included.
void singleThreaded(const std::function<void()>& work);

} // namespace rl
