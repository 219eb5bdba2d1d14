// Disjoint sets that many workers join at once. Each item starts as its own parent. C++17, for nvcc.
#pragma once

#include "core/Portable.h"

namespace rangeloom {

template <class System>
RL_DEVICE int rootOf(int* parents, int item)
{
    for (int parent; (parent = System::atomicLoad(parents + item)) != item;) {
        const int above = System::atomicLoad(parents + parent);
        if (above != parent)
            System::atomicStore(parents + item, above);
        item = above;
    }
    return item;
}

template <class System>
RL_DEVICE void unite(int* parents, int a, int b)
{
    for (;;) {
        a = rootOf<System>(parents, a);
        b = rootOf<System>(parents, b);
        if (a == b ||
            System::compareAndSwap(parents + greater(a, b), greater(a, b), lesser(a, b)) == greater(a, b))
            return;
    }
}

} // namespace rangeloom
