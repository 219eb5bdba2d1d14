// Fills a small table in the backend's memory from a kernel's own arguments. A copy from the host could wait.
#pragma once

#include "gpu/projection/ImageSources.h"

namespace rangeloom {

template <class T>
struct StoreTable {
    static constexpr int most = sizeof(T) > 100 ? 3600 / sizeof(T)
                                                : 32; // the arguments of a kernel hold 4 KiB

    T values[most];
    int count;
    T* table;
};

template <class System, class T>
void execute(System& system, const StoreTable<T>& stage)
{
    static_assert(sizeof(T) % sizeof(std::uint32_t) == 0);
    const int words = stage.count * int(sizeof(T) / sizeof(std::uint32_t));
    system.forEachShare(
        words, words, [words] RL_DEVICE { return words; },
        [stage] RL_DEVICE(BlockRange share) {
            using Word [[gnu::may_alias]] = std::uint32_t;
            for (int i = share.first; i < share.end; i += share.step)
                reinterpret_cast<Word*>(stage.table)[i] = reinterpret_cast<const Word*>(stage.values)[i];
        });
}

RL_STAGE(StoreTable<ImageSource<StridedPoints>>);
RL_STAGE(StoreTable<SensorFrame>);
RL_STAGE(StoreTable<ExactFrame>);

} // namespace rangeloom
