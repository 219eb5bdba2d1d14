// The working memory of a projection, and the stages before and after the points go in.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

// The keys of a batch of images. On the CPU each team fills a layer of its own, and the layers are then
// merged into the first. On the GPU there is one layer.
struct KeyImages {
    Key* keys;          // layer after layer, and in each layer image after image
    Counters* counters; // two sets of slots for each image: one for accumulating, and one for resolving
    int layers, images, pixels;

    RL_HOST_DEVICE std::int64_t keysPerLayer() const { return std::int64_t(images) * pixels; }
    RL_HOST_DEVICE Key* keysOf(int image, int layer = 0) const
    {
        return keys + (std::int64_t(layer) * images + image) * pixels;
    }
    RL_HOST_DEVICE Counters* accumulateCounters(int image) const
    {
        return counters + std::int64_t(image) * 2 * counterSlots;
    }
    RL_HOST_DEVICE Counters* resolveCounters(int image) const
    {
        return accumulateCounters(image) + counterSlots;
    }
};

// Empties the images and their counters. To save a launch, it also zeroes the scratch of the stage that
// follows.
struct Clear {
    KeyImages target;
    std::uint32_t* scratch;
    int scratchCount;
};

template <class System>
void execute(System& system, const Clear& stage)
{
    constexpr int each = System::chunk;
    const std::int64_t keys = stage.target.layers * stage.target.keysPerLayer();
    const auto workers = int((keys + each - 1) / each);
    system.forEachWorker(workers, [stage, keys, workers] RL_DEVICE(int worker) {
        Key* own = stage.target.keys + std::int64_t(worker) * each;
        const int count = each == 1 ? 1 : int(lesser(std::int64_t(each), keys - std::int64_t(worker) * each));
        for (int i = 0; i < count; ++i)
            own[i] = emptyKey;
        for (int i = worker; i < stage.target.images * 2 * counterSlots; i += workers)
            stage.target.counters[i] = {};
        for (int i = worker; i < stage.scratchCount; i += workers)
            stage.scratch[i] = 0;
    });
}

struct MergeLayers {
    KeyImages target;
};

template <class System>
void execute(System& system, const MergeLayers& stage)
{
    const KeyImages target = stage.target;
    const std::int64_t keys = target.keysPerLayer();
    system.forEachWorker(int((keys + System::lanes - 1) / System::lanes),
                         [target, keys] RL_DEVICE(int worker) {
                             const std::int64_t first = std::int64_t(worker) * System::lanes;
                             Key* own = target.keys + first;
                             const int count = int(lesser(std::int64_t(System::lanes), keys - first));
                             for (std::int64_t layer = 1; layer < target.layers; ++layer) {
                                 for (int i = 0; i < count; ++i)
                                     own[i] = lesser(own[i], own[layer * keys + i]);
                             }
                         });
}

RL_STAGE(Clear);
RL_STAGE(MergeLayers);

} // namespace rangeloom
