// The working memory of a projection, and the stages before and after the points go in.
#pragma once

#include "gpu/runtime/StageTypes.h"

namespace rangeloom {

// The keys of a batch of images, or of the layers of one. On the CPU each team fills a copy of its own, and
// the copies are then merged into the first. On the GPU there is one copy.
struct KeyImages {
    Key* keys;          // copy after copy, and in each copy image after image
    Counters* counters; // two sets of slots for each image: one for accumulating, and one for resolving
    int copies, images, pixels;

    RL_HOST_DEVICE std::int64_t keysPerCopy() const { return std::int64_t(images) * pixels; }
    RL_HOST_DEVICE Key* keysOf(int image, int copy = 0) const
    {
        return keys + (std::int64_t(copy) * images + image) * pixels;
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
    const auto keys = int(stage.target.copies * stage.target.keysPerCopy());
    const int counters = stage.target.images * 2 * counterSlots,
              count = greater(keys, greater(counters, stage.scratchCount));
    system.forEachShare(
        count, System::chunk, [count] RL_DEVICE { return count; },
        [stage, keys, counters] RL_DEVICE(BlockRange share) {
            const int step =
                System::chunk == 1 ? share.step : 1; // known to the CPU's compiler, which then vectorises
            for (int i = share.first; i < lesser(share.end, keys); i += step)
                stage.target.keys[i] = emptyKey;
            for (int i = share.first; i < lesser(share.end, counters); i += step)
                stage.target.counters[i] = {};
            for (int i = share.first; i < lesser(share.end, stage.scratchCount); i += step)
                stage.scratch[i] = 0;
        });
}

struct MergeCopies {
    KeyImages target;
};

template <class System>
void execute(System& system, const MergeCopies& stage)
{
    const KeyImages target = stage.target;
    const std::int64_t keys = target.keysPerCopy();
    system.forEachWorker(int((keys + System::lanes - 1) / System::lanes),
                         [target, keys] RL_DEVICE(int worker) {
                             const std::int64_t first = std::int64_t(worker) * System::lanes;
                             Key* own = target.keys + first;
                             const int count = int(lesser(std::int64_t(System::lanes), keys - first));
                             for (std::int64_t copy = 1; copy < target.copies; ++copy) {
                                 for (int i = 0; i < count; ++i)
                                     own[i] = lesser(own[i], own[copy * keys + i]);
                             }
                         });
}

RL_STAGE(Clear);
RL_STAGE(MergeCopies);

} // namespace rangeloom
