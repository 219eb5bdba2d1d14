#include "core/Parallel.h"

#include "core/Container.h"
#include "core/Error.h"
#include "rangeloom/Context.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>

namespace rangeloom {
namespace {

std::atomic<int> threadLimit = INT32_MAX;
thread_local bool isSingleThreaded = false;

// A child of fork() has none of its parent's threads, and TBB's locks stay as those threads held them. So
// once TBB has been used, a child keeps away from it.
bool isForkedFromTbb = false;

int tbbThreads()
{
    [[maybe_unused]] static const int watching =
        pthread_atfork(nullptr, nullptr, [] { isForkedFromTbb = true; });
    return tbb::this_task_arena::max_concurrency();
}

tbb::task_arena& arenaOf(int threads)
{
    static std::mutex mutex;
    static std::map<int, tbb::task_arena> arenas;
    const std::lock_guard lock(mutex);
    return arenas.try_emplace(threads, threads).first->second;
}

} // namespace

void limitThreads(std::optional<int> threads)
{
    if (threads && *threads < 1)
        fail<UsageError>("the number of threads is at least 1, not {}", *threads);
    threadLimit = threads.value_or(INT32_MAX);
}

int threadCount()
{
    if (isSingleThreaded || isForkedFromTbb)
        return 1;
    static const int quota = Container().cores().value_or(INT32_MAX); // TBB knows only of the affinity
    return std::min({quota, threadLimit.load(), tbbThreads()});
}

void withinThreadLimit(const std::function<void()>& work)
{
    if (const int threads = threadCount(); threads != tbbThreads())
        return arenaOf(threads).execute(work);
    work();
}

void parallelChunks(std::int64_t count, std::int64_t chunk,
                    const std::function<void(std::int64_t, std::int64_t)>& work)
{
    if (count <= chunk || threadCount() == 1) {
        for (std::int64_t begin = 0; begin < count; begin += chunk)
            work(begin, std::min(count, begin + chunk));
        return;
    }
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
    struct Scope {
        bool before = std::exchange(isSingleThreaded, true);
        ~Scope() { isSingleThreaded = before; }
    } const scope;
    work();
}

void inWorkers(int workers, const std::function<void()>& work, const std::function<void()>& stop)
{
    if (workers == 1)
        return work();
    std::exception_ptr failure;
    std::once_flag failed;
    {
        std::vector<std::jthread> threads;
        threads.reserve(workers);
        for (int i = 0; i < workers; ++i) {
            threads.emplace_back([&] {
                try {
                    singleThreaded(work);
                } catch (...) {
                    stop();
                    std::call_once(failed, [&] { failure = std::current_exception(); });
                }
            });
        }
    }
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace rangeloom
