// The middle one of some values, or the one at another share of their order.
#pragma once

#include <algorithm>
#include <vector>

namespace rangeloom {

// `share` is below 1. 0 for no values.
inline double quantile(std::vector<double> values, double share)
{
    const auto at = values.begin() + std::ptrdiff_t(share * double(values.size()));
    std::nth_element(values.begin(), at, values.end());
    return values.empty() ? 0 : *at;
}

// Of an even number, the upper of the two in the middle.
inline double median(std::vector<double> values)
{
    return quantile(std::move(values), 0.5);
}

} // namespace rangeloom
