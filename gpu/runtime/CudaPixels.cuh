// The part of CudaSystem with which a projection loads its points, and offers them to the image. CpuPixels
// says what each member is for.
#pragma once

#include "gpu/runtime/CudaAtomics.cuh"
#include "gpu/spatial/HeldPoints.h"

namespace rangeloom {

struct CudaPixels : CudaAtomics {
    // Each worker takes four points, as one 16-byte load from each coordinate array.
    static constexpr int lanes = 4, stepLanes = lanes, teamSize = blockPoints / lanes;
    static constexpr int stridedLaneStep = teamSize; // so that neighbouring threads read neighbouring structs
    using StepCount = std::uint32_t;
    static constexpr bool privateCopies = false;
    static constexpr int leafTeam = leafPoints / lanes;

    struct Loaded {
        Vec3 points[lanes];
        __device__ Vec3 operator[](int lane) const { return points[lane]; }
    };

    // Streaming loads: the points are read once, and must not push the image out of the caches.
    static __device__ Loaded load(const PointArrays& points, std::size_t first)
    {
        const float4 x = __ldcs(reinterpret_cast<const float4*>(points.x + first));
        const float4 y = __ldcs(reinterpret_cast<const float4*>(points.y + first));
        const float4 z = __ldcs(reinterpret_cast<const float4*>(points.z + first));
        return {{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {x.w, y.w, z.w}}};
    }

    // Where nearly every point loses, a plain read finds that out at a fraction of an atomic's cost.
    // A stale read is only ever too large, so it can cost an atomic but never lose a point.
    template <int LaneStep>
    static __device__ void keepLeast(Key* keys, const int* pixels, const float* squared, std::uint32_t first,
                                     Winners winners)
    {
        Key held[lanes];
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            held[lane] = pixels[lane] < 0 ? 0 : winners == Winners::Many ? emptyKey : keys[pixels[lane]];
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const Key key = makeKey(squared[lane], first + lane * LaneStep);
            if (key < held[lane])
                ::atomicMin(keys + pixels[lane], key);
        }
    }

    // The warp's threads take neighbouring points at a time, so that each of its reads and atomics touches a
    // small patch of the image.
    static __device__ Loaded loadLeaf(const PointArrays& points, std::size_t first)
    {
        Loaded loaded;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            const std::size_t i = first + lane * leafTeam;
            loaded.points[lane] = {__ldcs(points.x + i), __ldcs(points.y + i), __ldcs(points.z + i)};
        }
        return loaded;
    }

    // The points of a distant node fall in one pixel, where their atomics would queue. So of those that share
    // the pixel of the warp's middle thread, only the nearest go on.
    static __device__ bool winsInWarp(bool contends, int pixel, std::uint32_t depth)
    {
#if __CUDA_ARCH__ >= 800
        const bool shares = (pixel == __shfl_sync(wholeWarp, pixel, 16)) & contends;
        const std::uint32_t least = __reduce_min_sync(wholeWarp, shares ? depth : ~0U);
        return contends & (!shares | (depth == least));
#else
        return contends;
#endif
    }

    // A whole warp calls this together, as it does countMissed().
    static __device__ void keepLeastInOrder(Key* keys, const int* pixels, const float* squared,
                                            std::uint32_t firstPlace, std::uint32_t stride, PointOrder order,
                                            PointRange leftOut)
    {
        bool contends[lanes];
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            contends[lane] =
                __float_as_uint(squared[lane]) <= lesser(depthOf(keys[pixels[lane]]), depthOf(emptyKey) - 1);
        if (!__any_sync(wholeWarp, contends[0] | contends[1] | contends[2] | contends[3]))
            return;
        if (leftOut.count > 0) {
            RL_UNROLL
            for (int lane = 0; lane < lanes; ++lane)
                contends[lane] =
                    contends[lane] && !leftOut.contains(order.indices[firstPlace + lane * stride]);
        }
        Key offers[lanes], before[lanes];
        bool ties = false;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            offers[lane] = makeKey(squared[lane], firstPlace + lane * stride);
            before[lane] = offers[lane];
            if (winsInWarp(contends[lane], pixels[lane], __float_as_uint(squared[lane])))
                before[lane] = ::atomicMin(keys + pixels[lane], offers[lane]);
        }
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane)
            ties |= isTie(before[lane], offers[lane]);
        if (!ties)
            return;
        RL_UNROLL
        for (int lane = 0; lane < lanes; ++lane) {
            if (isTie(before[lane], offers[lane]))
                order.settleTie<CudaAtomics>(keys + pixels[lane], before[lane], offers[lane]);
        }
    }
};

} // namespace rangeloom
