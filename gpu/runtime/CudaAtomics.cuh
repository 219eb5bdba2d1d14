// The part of CudaSystem with which workers share memory. CpuAtomics says what each member is for.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

constexpr unsigned wholeWarp = ~0U;

struct CudaAtomics {
    // One atomic for each warp.
    struct ListWriter {
        WorkList list;

        __device__ void add(std::uint32_t entry) const
        {
            const unsigned threads = __activemask(),
                           before = __popc(threads & ((1U << threadIdx.x % 32) - 1));
            const std::uint32_t first = before == 0 ? ::atomicAdd(list.count, __popc(threads)) : 0;
            list.entries[__shfl_sync(threads, first, __ffs(int(threads)) - 1) + before] = entry;
        }
        __device__ void flush() const {}
    };

    enum class Combine { Sum, Maximum };

    // Combines a value over some threads of a warp, so that only one of them needs an atomic: the others get
    // 0.
    template <Combine How>
    static __device__ std::uint32_t overWarp(unsigned threads, std::uint32_t value)
    {
#if __CUDA_ARCH__ >= 800
        value = How == Combine::Sum ? __reduce_add_sync(threads, value) : __reduce_max_sync(threads, value);
        return threadIdx.x % 32 == __ffs(int(threads)) - 1 ? value : 0;
#else
        return value;
#endif
    }

    static __device__ std::uint32_t sumOverWarp(std::uint32_t value)
    {
        for (int apart = 16; apart > 0; apart /= 2)
            value += __shfl_xor_sync(wholeWarp, value, apart);
        return value;
    }

    static __device__ Counters& slotOf(Counters* slots, int worker)
    {
        return slots[unsigned(worker) / 32 % counterSlots];
    }

    // For slots that are all summed in the end, so that it does not matter whose slot a warp's total goes to.
    static __device__ void count(std::uint32_t& to, std::uint32_t value)
    {
        if ((value = overWarp<Combine::Sum>(__activemask(), value)) != 0)
            ::atomicAdd(&to, value);
    }

    // For a batch, where the threads of one warp may be counting for different images.
    static __device__ void countPerImage(std::uint32_t& to, std::uint32_t value)
    {
#if __CUDA_ARCH__ >= 800
        value = overWarp<Combine::Sum>(__match_any_sync(__activemask(), std::uintptr_t(&to)), value);
#endif
        if (value != 0)
            ::atomicAdd(&to, value);
    }

    static __device__ void countMissed(Counters& slot, std::uint32_t outside, std::uint32_t invalid)
    {
        const std::uint32_t both = overWarp<Combine::Sum>(wholeWarp, outside | invalid << 16);
        if (both & 0xFFFF)
            ::atomicAdd(&slot.outside, both & 0xFFFF);
        if (both >> 16)
            ::atomicAdd(&slot.invalid, both >> 16);
    }

    static __device__ void add(Counters& slot, const Counters& part)
    {
        const auto raise = [](std::uint32_t& to, std::uint32_t value) {
            if ((value = overWarp<Combine::Maximum>(__activemask(), value)) != 0)
                ::atomicMax(&to, value);
        };
        count(slot.kept, part.kept);
        count(slot.outside, part.outside);
        count(slot.invalid, part.invalid);
        raise(slot.values.lowCode, part.values.lowCode);
        raise(slot.values.highCode, part.values.highCode);
    }

    template <class T>
    static __device__ T atomicLoad(const T* at)
    {
        return *static_cast<const volatile T*>(at);
    }

    template <class T>
    static __device__ void atomicStore(T* at, T value)
    {
        *static_cast<volatile T*>(at) = value;
    }

    template <class T>
    static __device__ T atomicAdd(T* at, T value)
    {
        return ::atomicAdd(at, value);
    }

    template <class T>
    static __device__ T compareAndSwap(T* at, T expected, T value)
    {
        return ::atomicCAS(at, expected, value);
    }

    template <class T>
    static __device__ T atomicMin(T* at, T value)
    {
        return ::atomicMin(at, value);
    }
    template <class T>
    static __device__ void atomicMax(T* at, T value)
    {
        ::atomicMax(at, value);
    }
};

} // namespace rangeloom
