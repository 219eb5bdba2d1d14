#include "bench/BaselineStages.h"
#include "core/Parallel.h"
#include "gpu/CpuSystem.h"

#include <algorithm>

namespace rl {

void execute(CpuSystem& system, const SortBased& stage)
{
    sortBased(system, stage, system.policy());
}

void runBaselineOnCpu(const Baseline& baseline)
{
    CpuSystem system;
    std::visit([&](const auto& stage) { execute(system, stage); }, baseline);
}

void scalarLoop(const Points& points, const Lens& lens, Key* keys, int threads)
{
    const std::int64_t pixels = lens.pixels();
    parallelEach(threads, [&](std::int64_t thread) {
        vectorised([&] { // for its fused multiply-adds: the library calls keep the loop scalar
            Key* own = keys + thread * pixels;
            std::fill_n(own, pixels, emptyKey);
            for (std::int64_t i = points.count * thread / threads; i < points.count * (thread + 1) / threads;
                 ++i) {
                const Vec3 p = lens.frame(points[i]);
                const float range = p.length();
                if (const PixelPair at = libraryPixel(lens, p, range); at.row >= 0) {
                    Key& held = own[at.row * lens.width + at.column];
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

} // namespace rl
