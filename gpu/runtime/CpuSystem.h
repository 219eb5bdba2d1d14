// Runs stages on the CPU: Thrust spreads chunks over TBB's threads, and the loop within a chunk is
// vectorised.
#pragma once

#define RL_STAGE(Stage) template void runOnCpu(const Stage&)

#include "core/Parallel.h"
#include "core/RadixSort.h"
#include "core/Simd.h"
#include "gpu/runtime/CpuPixels.h"

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/transform_reduce.h>

namespace rangeloom {

struct CpuSystem : CpuPixels {
    // Items to a worker, in loops that do little for each.
    static constexpr int chunk = 8192;
    // The boxes of an index that a worker tests at a time.
    static constexpr int boxLanes = 32;

    auto policy() const { return thrust::tbb::par; }

    template <class Work>
    void forEachWorker(int workers, const Work& work) const
    {
        const auto run = [&](int worker) { vectorised([&] { work(worker); }); };
        if (workers > 1 && threadCount() > 1) // small jobs need not wait for threads to start
            return withinThreadLimit(
                [&] { thrust::for_each_n(policy(), thrust::counting_iterator<int>(0), workers, run); });
        for (int worker = 0; worker < workers; ++worker)
            run(worker);
    }

    // Calls `work(i, counters)` for each item, and adds the counters to the slots.
    template <class Work>
    void forEachCounting(std::int64_t count, Counters* slots, const Work& work) const
    {
        forEachWorker(chunksFor(count, chunk), [&](int worker) {
            const Work own = work; // a copy, so that the compiler knows that no store changes it
            const std::int64_t first = std::int64_t(worker) * chunk, end = lesser(count, first + chunk);
            Counters local{};
            for (std::int64_t i = first; i < end; ++i)
                own(i, local);
            // Passed member by member, so that the loop may keep them in registers.
            add(slotOf(slots, worker), {local.kept, local.outside, local.invalid, local.values});
        });
    }

    template <class Work>
    void forEach(std::int64_t count, const Work& work, int itemsPerTask = chunk) const
    {
        forEachWorker(chunksFor(count, itemsPerTask), [&](int worker) {
            const Work own = work;
            const std::int64_t first = std::int64_t(worker) * itemsPerTask,
                               end = lesser(count, first + itemsPerTask);
            for (std::int64_t i = first; i < end; ++i)
                own(i);
        });
    }

    // For items whose number an earlier stage left in the backend's memory. Calls `work(share)` with shares
    // of the first `count()` items, which are no more than `mostItems`.
    template <class Count, class Work>
    void forEachShare(int /*mostItems*/, int itemsPerTask, const Count& count, const Work& work) const
    {
        const int items = count();
        forEachWorker(chunksFor(items, itemsPerTask), [&](int task) {
            const Work own = work;
            own(BlockRange{task * itemsPerTask, lesser(items, (task + 1) * itemsPerTask), 1});
        });
    }

    // Stable. Thrust's sort on TBB is a merge sort, which takes several times as long.
    void sortByKey(std::uint32_t* keys, std::uint32_t* values, std::int64_t count) const
    {
        radixSortByKey(keys, values, count);
    }

    // Combines `valueAt(i)` of all the items through their include(). A value of all zeros changes nothing.
    template <class ValueAt>
    auto reduce(std::int64_t count, const ValueAt& valueAt) const
    {
        using Value = decltype(valueAt(0));
        const auto ofChunk = [&](int index) {
            Value result{};
            vectorised([&] {
                const ValueAt own = valueAt;
                const std::int64_t first = std::int64_t(index) * chunk, end = lesser(count, first + chunk);
                Value local{};
                for (std::int64_t i = first; i < end; ++i)
                    local.include(own(i));
                result.include(local);
            });
            return result;
        };
        Value whole{};
        if (count <= chunk || threadCount() == 1) {
            for (int index = 0; index < chunksFor(count, chunk); ++index)
                whole.include(ofChunk(index));
            return whole;
        }
        const thrust::counting_iterator<int> chunks(0);
        withinThreadLimit([&] {
            whole =
                thrust::transform_reduce(policy(), chunks, chunks + chunksFor(count, chunk), ofChunk, Value{},
                                         [](Value a, const Value& b) { return a.include(b), a; });
        });
        return whole;
    }

    static int chunksFor(std::int64_t count, int size) { return int((count + size - 1) / size); }

    static BlockRange blocksOf(int team, int teams, int blocks)
    {
        return {int(std::int64_t(blocks) * team / teams), int(std::int64_t(blocks) * (team + 1) / teams), 1};
    }
};

template <class Stage>
void runOnCpu(const Stage& stage)
{
    CpuSystem system;
    execute(system, stage);
}

} // namespace rangeloom
