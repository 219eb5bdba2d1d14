#include "core/Settings.h"

#include <cmath>

namespace rl {

double Setting::parse(std::string_view text) const
{
    std::string digits = lowered(text);
    if (digits.ends_with(unit)) // "30%"
        digits.resize(digits.size() - std::string_view(unit).size());
    double scale = 1;
    if (decimals == 0 && !digits.empty()) {
        const char suffix = digits.back();
        scale = suffix == 'k' ? 1e3 : suffix == 'm' ? 1e6 : suffix == 'b' || suffix == 'g' ? 1e9 : 1;
        if (scale > 1 && *unit == 0)
            digits.pop_back();
    }
    const double value = parseNumber<double>(digits).value_or(NAN) * scale;
    const double rounded = decimals == 0 ? std::round(value) : value;
    if (!allows(rounded) || std::abs(value - rounded) > 1e-4) {
        fail<UsageError>("{} takes a {}number from {:.10g} to {:.10g}, not {}", flag,
                         decimals == 0 ? "whole " : "", min, max, excerpt(text));
    }
    return rounded;
}

} // namespace rl
