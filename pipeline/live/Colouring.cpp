#include "pipeline/live/Colouring.h"

#include <cmath>

namespace rangeloom {
namespace {

bool isTooDark(std::uint32_t colour)
{
    constexpr double leastLuma = 80; // of 255; an empty pixel has 25
    return 0.299 * (colour >> 16) + 0.587 * (colour >> 8 & 255) + 0.114 * (colour & 255) < leastLuma;
}

ColourTable withoutDarkEnds(const ColourTable& table)
{
    const auto first = std::ranges::find_if_not(table, isTooDark) - table.begin();
    const auto last = table.rend() - std::find_if_not(table.rbegin(), table.rend(), isTooDark) - 1;
    ColourTable bright{};
    for (int i = 0; i < std::ssize(bright); ++i)
        bright[i] = table[first + std::lround(double(last - first) * i / double(bright.size() - 1))];
    return bright;
}

} // namespace

ColourScale ColourScale::even(const ColourLimits& limits)
{
    ColourScale scale;
    for (int i = 0; i <= steps; ++i)
        scale.values[i] = std::lerp(limits.low, limits.high, double(i) / steps);
    return scale;
}

ColourScale ColourScale::spread(std::span<const float> ranges, const ColourLimits& limits)
{
    // Quantiles alone would spend several steps on one range, such as that of a ring on flat ground. So they
    // are mixed with a logarithmic scale.
    constexpr double logarithmicShare = 0.25;
    ColourScale scale = even(limits);
    if (ranges.empty() || !(limits.low > 0 && limits.low < limits.high))
        return scale;
    for (int i = 1; i < steps; ++i) {
        const double quantile =
            std::clamp<double>(ranges[ranges.size() * i / steps], limits.low, limits.high);
        const double logarithmic = std::lerp(std::log(limits.low), std::log(limits.high), double(i) / steps);
        scale.values[i] = std::exp(std::lerp(std::log(quantile), logarithmic, logarithmicShare));
    }
    return scale;
}

bool ColourScale::isEven() const
{
    constexpr double rounding = 1e-3;
    for (int i = 1; i < steps; ++i) {
        if (std::abs(values[i] - even(limits()).values[i]) >
            rounding * std::abs(values.back() - values.front()))
            return false;
    }
    return true;
}

ColourScale ColourScale::shifted(double by) const
{
    ColourScale scale = *this;
    for (double& value : scale.values)
        value += by;
    return scale;
}

double ColourScale::shareOf(double value) const
{
    if (!(values.back() > values.front()))
        return 0.5;
    const auto above = std::upper_bound(values.begin(), values.end(), value);
    if (above == values.begin() || above == values.end())
        return above == values.end();
    return (double(above - values.begin() - 1) + (value - above[-1]) / (*above - above[-1])) / steps;
}

double ColourScale::valueAt(double share) const
{
    const double place = std::clamp(share, 0.0, 1.0) * steps;
    const int step = std::min(int(place), steps - 1);
    return std::lerp(values[step], values[step + 1], place - step);
}

Colouring differenceColouring(double limitM)
{
    return {Colormap::Diverging, ColourScale::even({-limitM, limitM})};
}

const ColourTable& screenColours(Colormap colormap)
{
    static const auto tables = [] {
        std::array<ColourTable, settings::colormap.names.size()> all{};
        for (size_t map = 0; map < all.size(); ++map)
            all[map] = withoutDarkEnds(colourTable(Colormap(map)));
        return all;
    }();
    return tables[size_t(colormap)];
}

} // namespace rangeloom
