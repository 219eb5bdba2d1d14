// Runs stages on the CPU: Thrust spreads chunks over TBB's threads, and the loop within a chunk is
// vectorised.
#pragma once

#include "core/Simd.h"
#include "gpu/stages/Types.h"

#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/system/tbb/execution_policy.h>

namespace rl {

struct CpuSystem {
    // One worker takes a whole block. It projects it in steps: pixels are found in one vectorised loop,
    // then scattered. Counting in bytes makes the compiler interleave four vectors, which hides their
    // latency.
    static constexpr int teamSize = 1, lanes = blockPoints, stepLanes = 128;
    using StepCount = std::uint8_t;
    // Each team fills an image of its own. Atomics on a shared one cost more than merging them does.
    static constexpr bool privateLayers = true;
    static constexpr int defaultChunk = 8192;

    auto policy() const { return thrust::tbb::par; }

    template <class Work>
    void forEachWorker(int workers, const Work& work) const
    {
        const auto run = [&](int worker) { vectorised([&] { work(worker); }); };
        if (workers == 1) // small jobs need not wait for threads to start
            run(0);
        else
            thrust::for_each_n(policy(), thrust::counting_iterator<int>(0), workers, run);
    }

    template <class Work>
    void tally(std::int64_t count, Tally* slots, const Work& work, int chunk = defaultChunk) const
    {
        forEachWorker(int((count + chunk - 1) / chunk), [&](int worker) {
            const Work own = work; // a copy that the compiler knows no store can change
            const std::int64_t first = std::int64_t(worker) * chunk, end = lesser(count, first + chunk);
            Tally local{};
            for (std::int64_t i = first; i < end; ++i)
                own(i, local);
            const Span* s = local.spans; // passed piece by piece, so that the loop may keep it in registers
            add(slots, worker, {local.kept, local.outside, local.invalid, {s[0], s[1], s[2]}});
        });
    }

    template <class Work>
    void forEach(std::int64_t count, const Work& work) const
    {
        tally(count, nullptr, [work](std::int64_t i, Tally&) { work(i); });
    }

    static Share share(int team, int teams, int blocks)
    {
        return {int(std::int64_t(blocks) * team / teams), int(std::int64_t(blocks) * (team + 1) / teams), 1};
    }

    static Points load(const Points& points, std::size_t first)
    {
        constexpr int ahead = 512, cacheLine = 16;
        for (const float* axis : {points.x, points.y, points.z}) {
            for (int lane = 0; lane < stepLanes; lane += cacheLine)
                __builtin_prefetch(axis + first + ahead + lane);
        }
        return {points.x + first, points.y + first, points.z + first, lanes};
    }

    // With no branch: a point that missed offers the empty key to the first pixel.
    static void keepLeast(Key* keys, const int* pixels, const float* squared, std::uint32_t first)
    {
        Key offers[stepLanes];
        unsigned places[stepLanes];
        for (int lane = 0; lane < stepLanes; ++lane) {
            offers[lane] = makeKey(squared[lane], first + lane) | Key(std::int64_t(pixels[lane] >> 31));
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

    static void count(std::uint32_t& to, std::uint32_t value) { atomicAdd(&to, value); }
    static Tally& slotOf(Tally* slots, int worker) { return slots[worker % tallySlots]; }

    static void add(Tally* slots, int worker, const Tally& part)
    {
        if (!slots)
            return;
        const auto raise = [](std::uint32_t& to, std::uint32_t value) { atomicMax(&to, value); };
        merge(slotOf(slots, worker), part, count, raise);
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
    static void atomicMin(T* at, T value)
    {
        for (T held = atomicLoad(at); value < held;)
            held = compareAndSwap(at, held, value);
    }
    template <class T>
    static void atomicMax(T* at, T value)
    {
        for (T held = atomicLoad(at); value > held;)
            held = compareAndSwap(at, held, value);
    }
};

} // namespace rl
