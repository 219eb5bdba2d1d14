// The part of CpuSystem with which workers share memory: counters, lists and atomics.
#pragma once

#include "gpu/runtime/StageTypes.h"

#include <algorithm>
#include <array>
#include <utility>

namespace rangeloom {

struct CpuAtomics {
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

    // For all the workers of a leaf at once.
    static void countMissed(Counters& slot, std::uint32_t outside, std::uint32_t invalid)
    {
        if (outside > 0)
            atomicAdd(&slot.outside, outside);
        if (invalid > 0)
            atomicAdd(&slot.invalid, invalid);
    }

    // Over the 32 workers of a GPU's warp, which all call it. Here a worker is alone.
    static std::uint32_t sumOverWarp(std::uint32_t value) { return value; }

    static Counters& slotOf(Counters* slots, int worker) { return slots[worker % counterSlots]; }
    static void count(std::uint32_t& to, std::uint32_t value) { atomicAdd(&to, value); }
    static void countPerImage(std::uint32_t& to, std::uint32_t value) { atomicAdd(&to, value); }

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

} // namespace rangeloom
