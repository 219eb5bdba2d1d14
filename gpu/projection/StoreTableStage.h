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
    system.forEach(stage.count, [stage] RL_DEVICE(std::int64_t i) {
        RL_UNROLL // indexing by a variable would first copy all the arguments to local memory
        for (int k = 0; k < StoreTable<T>::most; ++k) {
            if (k == i)
                stage.table[k] = stage.values[k];
        }
    });
}

RL_STAGE(StoreTable<ImageSource<StridedPoints>>);
RL_STAGE(StoreTable<SensorFrame>);
RL_STAGE(StoreTable<ExactFrame>);

} // namespace rangeloom
