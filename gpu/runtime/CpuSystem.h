// Runs stages on the CPU: Thrust spreads chunks over TBB's threads, and the loop within a chunk is
// vectorised.
#pragma once

#define RL_STAGE(Stage) template void runOnCpu(const Stage&)

#include "core/Parallel.h"
#include "core/RadixSort.h"
#include "core/Simd.h"
#include "gpu/spatial/HeldPoints.h"

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/system/tbb/execution_policy.h>
#include <thrust/transform_reduce.h>

#include <array>
#include <utility>

namespace rangeloom {

struct CpuSystem {
    // A team of workers projects a block of points, each worker taking `lanes` of them, `stepLanes` at a
    // time. Here a team is one thread, and a step is one vectorised loop followed by the writes to the image.
    static constexpr int teamSize = 1, lanes = blockPoints, stepLanes = 128;
    // The distance between a worker's points when they are read from a caller's structs.
    static constexpr int stridedLaneStep = 1;
    // Counting in bytes makes the compiler interleave four vectors, which hides their latency.
    using StepCount = std::uint8_t;
    // Each team fills an image of its own. Atomics on a shared one cost more than merging them does.
    static constexpr bool privateCopies = true;
    // Items to a worker, in loops that do little for each.
    static constexpr int chunk = 8192;
    // The boxes of an index that a worker tests at a time.
    static constexpr int boxLanes = 32;
    // The workers that share a leaf of an index, which is also the distance between the points of one of
    // them.
    static constexpr int leafTeam = 1;

    auto policy() const { return thrust::tbb::par; }

    template <class Work>
    void forEachWorker(int workers, const Work& work) const
    {
        const auto run = [&](int worker) { vectorised([&] { work(worker); }); };
        if (workers == 1) // small jobs need not wait for threads to start
            run(0);
        else
            withinThreadLimit(
                [&] { thrust::for_each_n(policy(), thrust::counting_iterator<int>(0), workers, run); });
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

    // Appends to a list, with few atomics. It must be flushed at the end.
    struct ListWriter {
        explicit ListWriter(WorkList list) : m_list(list) {}

        void add(std::uint32_t entry)
        {
            m_waiting[m_count++] = entry;
            if (m_count == m_waiting.size())
                flush();
        }

        void flush()
        {
            if (const std::uint32_t count = std::exchange(m_count, 0))
                std::copy_n(m_waiting.data(), count, m_list.entries + atomicAdd(m_list.count, count));
        }

    private:
        WorkList m_list;
        std::array<std::uint32_t, 1024> m_waiting;
        std::uint32_t m_count = 0;
    };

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
        if (count <= chunk)
            return ofChunk(0);
        Value whole{};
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

    static PointArrays load(const PointArrays& points, std::size_t first)
    {
        constexpr int ahead = 512, cacheLine = 16;
        for (const float* axis : {points.x, points.y, points.z}) {
            for (int lane = 0; lane < stepLanes; lane += cacheLine)
                __builtin_prefetch(axis + first + ahead + lane);
        }
        return {points.x + first, points.y + first, points.z + first, lanes};
    }

    // Lowers each point's pixel to the point's key. To avoid a branch, a point that has no pixel offers the
    // empty key to pixel 0.
    template <int LaneStep>
    static void keepLeast(Key* keys, const int* pixels, const float* squared, std::uint32_t first)
    {
        Key offers[stepLanes];
        unsigned places[stepLanes];
        for (int lane = 0; lane < stepLanes; ++lane) {
            offers[lane] =
                makeKey(squared[lane], first + lane * LaneStep) | Key(std::int64_t(pixels[lane] >> 31));
            places[lane] = greater(pixels[lane], 0);
        }
        // Neighbours often share a pixel, and would wait for each other's stores.
        constexpr int apart = stepLanes / 4;
        for (int start = 0; start < apart; ++start) {
            for (int part = 0; part < 4; ++part) {
                const int lane = start + part * apart;
                keys[places[lane]] = lesser(keys[places[lane]], offers[lane]);
            }
        }
    }

    static PointArrays loadLeaf(const PointArrays& points, std::size_t first)
    {
        return {points.x + first, points.y + first, points.z + first, leafPoints};
    }

    // Like keepLeast(), for the points of an index, which lie `stride` places apart. All threads share one
    // image: they work on different parts of space, and most points lose at the first look. A point with no
    // pixel has pixel 0, and the depth of an empty key.
    static void keepLeastInOrder(Key* keys, const int* pixels, const float* squared, std::uint32_t firstPlace,
                                 std::uint32_t stride, PointOrder order, PointRange leftOut)
    {
        std::uint32_t held[stepLanes];
#pragma GCC unroll 8
        for (int lane = 0; lane < stepLanes; ++lane)
            held[lane] = depthOf(atomicLoad(keys + pixels[lane]));
        alignas(8) std::uint8_t contends[stepLanes];
        for (int lane = 0; lane < stepLanes; ++lane)
            contends[lane] =
                bitCast<std::uint32_t>(squared[lane]) <= lesser(held[lane], depthOf(emptyKey) - 1);
        // As bit masks, since a branch for each point would often be mispredicted.
        for (int first = 0; first < stepLanes; first += 64) {
            std::uint64_t mask = 0;
            for (int bit = 0; bit < 64; bit += 8) {
                std::uint64_t bytes = 0;
                std::memcpy(&bytes, contends + first + bit, sizeof(bytes));
                mask |= (bytes * 0x0102040810204080 >> 56) << bit; // brings the low bit of each byte together
            }
            for (; mask != 0; mask &= mask - 1) {
                const int lane = first + __builtin_ctzll(mask);
                const Key key = makeKey(squared[lane], firstPlace + lane * stride);
                if (leftOut.count == 0 || !leftOut.contains(order.indexAt(indexOf(key))))
                    order.offer<CpuSystem>(keys + pixels[lane], key);
            }
        }
    }

    // For all the workers of a leaf at once.
    static void countMissed(Counters& slot, std::uint32_t outside, std::uint32_t invalid)
    {
        if (outside > 0)
            atomicAdd(&slot.outside, outside);
        if (invalid > 0)
            atomicAdd(&slot.invalid, invalid);
    }

    static Counters& slotOf(Counters* slots, int worker)
    {
        return slots[worker % counterSlots];
    }
    static void count(std::uint32_t& to, std::uint32_t value)
    {
        atomicAdd(&to, value);
    }
    static void countPerImage(std::uint32_t& to, std::uint32_t value)
    {
        atomicAdd(&to, value);
    }

    static void add(Counters& slot, const Counters& part)
    {
        count(slot.kept, part.kept);
        count(slot.outside, part.outside);
        count(slot.invalid, part.invalid);
        atomicMax(&slot.values.lowCode, part.values.lowCode);
        atomicMax(&slot.values.highCode, part.values.highCode);
    }

    template <class T>
    static T atomicLoad(const T* at)
    {
        return __atomic_load_n(at, __ATOMIC_RELAXED);
    }

    template <class T>
    static void atomicStore(T* at, T value)
    {
        __atomic_store_n(at, value, __ATOMIC_RELAXED);
    }

    // These return what was there.
    template <class T>
    static T atomicAdd(T* at, T value)
    {
        return __atomic_fetch_add(at, value, __ATOMIC_RELAXED);
    }

    template <class T>
    static T compareAndSwap(T* at, T expected, T value)
    {
        __atomic_compare_exchange_n(at, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
        return expected;
    }

    template <class T>
    static T atomicMin(T* at, T value)
    {
        T held = atomicLoad(at);
        while (value < held &&
               !__atomic_compare_exchange_n(at, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
        return held;
    }

    template <class T>
    static void atomicMax(T* at, T value)
    {
        T held = atomicLoad(at);
        while (value > held &&
               !__atomic_compare_exchange_n(at, &held, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
        }
    }
};

template <class Stage>
void runOnCpu(const Stage& stage)
{
    CpuSystem system;
    execute(system, stage);
}

} // namespace rangeloom
