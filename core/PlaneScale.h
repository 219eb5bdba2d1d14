// What becomes of the values of one plane in a stack of channels, on either backend. C++17, for nvcc.
#pragma once

#include "core/Portable.h"

namespace rangeloom {

struct PlaneScale {
    float mean = 0, deviation = 1;
    float empty = 0;
    bool setsEmpty = false; // otherwise an empty pixel keeps its channel's own value for that

    RL_HOST_DEVICE float operator()(float value, bool isFilled) const
    {
        const bool hasValue = isFilled & (value == value); // a filled pixel may have no normal
        return hasValue ? (value - mean) / deviation : setsEmpty ? empty : value;
    }
};

} // namespace rangeloom
