// Host loops over all the cores that the process may use.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace rangeloom {

// No more than the CPU affinity, the container's quota and limitThreads() allow. Where it is 1, a loop must
// not go through TBB, which a forked process cannot use.
int threadCount();

// Runs `work` so that the TBB loops inside it use at most threadCount() threads. Other users of TBB in the
// process are not affected.
void withinThreadLimit(const std::function<void()>& work);

// Calls `work(begin, end)` for consecutive chunks of [0, count), each `chunk` long but the last.
void parallelChunks(std::int64_t count, std::int64_t chunk,
                    const std::function<void(std::int64_t, std::int64_t)>& work);

inline void parallelEach(std::int64_t count, const std::function<void(std::int64_t)>& work)
{
    parallelChunks(count, 1, [&](std::int64_t index, std::int64_t) { work(index); });
}

// Runs `prepare(i)` on all cores, a few at a time, and then `use(i, result)` in order.
template <class Prepare, class Use>
void forEachPrepared(std::int64_t count, const Prepare& prepare, const Use& use)
{
    const std::int64_t group = std::int64_t(2) * threadCount();
    for (std::int64_t first = 0; first < count; first += group) {
        std::vector<decltype(prepare(first))> results(std::min(group, count - first));
        parallelEach(std::ssize(results), [&](std::int64_t i) { results[i] = prepare(first + i); });
        for (std::int64_t i = 0; i < std::ssize(results); ++i)
            use(first + i, results[i]);
    }
}

void parallelCopy(void* to, const void* from, std::size_t bytes);

// Runs `work` on the calling thread alone, loops inside it included.
void singleThreaded(const std::function<void()>& work);

// Runs `work` on each of several threads. If one throws, `stop` is called, and the error is thrown once all
// end.
void inWorkers(int workers, const std::function<void()>& work, const std::function<void()>& stop);

} // namespace rangeloom
