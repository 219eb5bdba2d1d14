#include "core/Parallel.h"

#include "core/Container.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>

namespace rangeloom {

int threadCount()
{
    static const int quota = Container().cores().value_or(INT32_MAX); // TBB knows only of the affinity
    return std::min(quota, tbb::this_task_arena::max_concurrency());
}

void withinThreadLimit(const std::function<void()>& work)
{
    if (threadCount() == tbb::this_task_arena::max_concurrency())
        return work();
    static tbb::task_arena limited(threadCount());
    limited.execute(work);
}

void parallelChunks(std::int64_t count, std::int64_t chunk,
                    const std::function<void(std::int64_t, std::int64_t)>& work)
{
    if (count <= 0)
        return;
    if (count <= chunk)
        return work(0, count);
    // Its own context: inside a loop that another thread's error has cancelled, this one must still
    // finish, or its caller would go on with half-written data.
    withinThreadLimit([&] {
        tbb::task_group_context context(tbb::task_group_context::isolated);
        tbb::parallel_for(
            std::int64_t(0), (count + chunk - 1) / chunk,
            [&](std::int64_t i) { work(i * chunk, std::min(count, (i + 1) * chunk)); }, context);
    });
}

void parallelCopy(void* to, const void* from, std::size_t bytes)
{
    parallelChunks(std::int64_t(bytes), 1 << 17, [&](std::int64_t begin, std::int64_t end) {
        std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
    });
}

void singleThreaded(const std::function<void()>& work)
{
    tbb::task_arena(1).execute(work);
}

} // namespace rangeloom
