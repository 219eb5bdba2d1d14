#include "bench/ScalarLoop.h"

#include "bench/BaselinesStage.h"
#include "core/Parallel.h"
#include "core/Simd.h"

namespace rangeloom {

void scalarLoop(const PointArrays& points, const Projection& projection, Key* keys, int threads)
{
    const std::int64_t pixels = projection.pixels();
    parallelEach(threads, [&](std::int64_t thread) {
        vectorised([&] { // for its fused multiply-adds: the library calls keep the loop scalar
            Key* own = keys + thread * pixels;
            std::fill_n(own, pixels, emptyKey);
            for (std::int64_t i = points.count * thread / threads; i < points.count * (thread + 1) / threads;
                 ++i) {
                const Vec3 p = projection.frame(points[i]);
                const float range = p.length();
                if (const PixelPair at = libraryPixel(projection, p, range); at.row >= 0) {
                    Key& held = own[at.row * projection.width + at.column];
                    held = std::min(held, makeKey(range, std::uint32_t(i)));
                }
            }
        });
    });
    parallelChunks(pixels, 8192, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t thread = 1; thread < threads; ++thread) {
            for (std::int64_t i = begin; i < end; ++i)
                keys[i] = std::min(keys[i], keys[thread * pixels + i]);
        }
    });
}

} // namespace rangeloom
