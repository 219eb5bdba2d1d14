// The Thrust baselines, compiled for both backends as the product's stages are.
#pragma once

#include "bench/Baselines.h"

#include <thrust/sort.h>

namespace rl {

template <class System>
void execute(System& system, const ReadFloor& stage)
{
    system.forEachWorker(stage.points.blocks() * System::teamSize, [stage] RL_DEVICE(int worker) {
        const auto points = System::load(stage.points, std::size_t(worker) * System::lanes);
        std::uint32_t bits = 0;
        RL_UNROLL
        for (int lane = 0; lane < System::lanes; ++lane) {
            const Vec3 p = points[lane];
            bits ^= bitCast<std::uint32_t>(p.x) ^ bitCast<std::uint32_t>(p.y) ^ bitCast<std::uint32_t>(p.z);
        }
        if (bits == 0x12345678) // all but never, yet the compiler must do the reads
            System::atomicStore(reinterpret_cast<std::uint32_t*>(stage.sink), bits);
    });
}

template <class System>
void execute(System& system, const WriteFloor& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const auto value =
            bitCast<float>(std::uint32_t(i) * 2654435761U >> 2); // not zeros, which may compress
        stage.points.set(i, {value, value, value});
    });
}

template <class System>
void execute(System& system, const Textbook& stage)
{
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Vec3 p = stage.lens.frame(stage.points[i]);
        stage.pixels[i] = libraryPixel(stage.lens, p, p.length());
    });
}

template <class System, class Policy>
void sortBased(System& system, const SortBased& stage, const Policy& policy)
{
    system.forEach(stage.lens.pixels(), [stage] RL_DEVICE(std::int64_t i) { stage.image[i] = -1; });
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        const Hit hit = locate<LensKind::Even>(stage.lens, stage.points[i], i);
        stage.order[i] =
            hit.pixel < 0 ? emptyKey : Key(hit.pixel) << 32 | bitCast<std::uint32_t>(hit.squaredRange);
        stage.indices[i] = int(i);
    });
    thrust::stable_sort_by_key(policy, stage.order, stage.order + stage.points.count, stage.indices);
    system.forEach(stage.points.count, [stage] RL_DEVICE(std::int64_t i) {
        if (stage.order[i] != emptyKey && (i == 0 || stage.order[i - 1] >> 32 != stage.order[i] >> 32))
            stage.image[stage.order[i] >> 32] = stage.indices[i];
    });
}

} // namespace rl
