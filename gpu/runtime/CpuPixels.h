// The part of CpuSystem with which a projection loads its points, and offers them to the image.
#pragma once

#include "gpu/runtime/CpuAtomics.h"
#include "gpu/spatial/HeldPoints.h"

namespace rangeloom {

struct CpuPixels : CpuAtomics {
    // A team of workers projects a block of points, each worker taking `lanes` of them, `stepLanes` at a
    // time. Here a team is one thread, and a step is one vectorised loop followed by the writes to the image.
    static constexpr int teamSize = 1, lanes = blockPoints, stepLanes = 128;
    // The distance between a worker's points when they are read from a caller's structs.
    static constexpr int stridedLaneStep = 1;
    // Counting in bytes makes the compiler interleave four vectors, which hides their latency.
    using StepCount = std::uint8_t;
    // Each team fills an image of its own. Atomics on a shared one cost more than merging them does.
    static constexpr bool privateCopies = true;
    // The workers that share a leaf of an index, which is also the distance between the points of one of
    // them.
    static constexpr int leafTeam = 1;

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
    static void keepLeast(Key* keys, const int* pixels, const float* squared, std::uint32_t first, Winners)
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
                    order.offer<CpuAtomics>(keys + pixels[lane], key);
            }
        }
    }
};

} // namespace rangeloom
