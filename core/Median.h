// The middle one of some values; of an even number, the upper of the two in the middle.
#pragma once

#include <algorithm>
#include <vector>

namespace rangeloom {

// 0 for none.
inline double median(std::vector<double> values)
{
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::nth_element(values.begin(), middle, values.end());
    return values.empty() ? 0 : *middle;
}

} // namespace rangeloom
