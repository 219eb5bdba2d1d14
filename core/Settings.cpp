#include "core/Settings.h"

#include <algorithm>
#include <tuple>

namespace rangeloom {

void Setting::check(double value) const
{
    if (!allows(value))
        refuse(fmt::format("{}", value));
}

void Setting::refuse(std::string_view given) const
{
    fail<UsageError>("{} takes a {}number from {:.10g} to {:.10g}, not {}", name,
                     decimals == 0 ? "whole " : "", min, max, excerpt(given));
}

void Shard::validate() const
{
    if (count < 1 || count > limits::scans || index < 0 || index >= count)
        fail<UsageError>(
            "a shard is number I of N, where I is from 0 to N - 1 and N at most {}; not {} of {}",
            countText(limits::scans), index, count);
}

bool ImageOptions::operator==(const ImageOptions& other) const
{
    const auto values = [](const ImageOptions& options) {
        // Binding every member makes a new one a compile error here.
        const auto& [columns, evenRows, up, down, nearest, farthest, rule, kind, model, place, left, right,
                     depth, losesNothing] = options;
        return std::tie(columns, evenRows, up, down, nearest, farthest, rule, kind, model, place, left, right,
                        depth, losesNothing);
    };
    return values(*this) == values(other) &&
           (!sensor || !other.sensor || sensor->source == other.sensor->source);
}

std::string translated(std::string_view message, std::span<const Term> terms)
{
    // Only whole words are replaced. Paths and quoted text are the user's, and stay as they are.
    std::string result;
    size_t copied = 0;
    for (std::string_view word : words(message, " \n")) {
        word.remove_prefix(word.starts_with('('));
        const std::string_view bare = word.substr(0, word.find_last_not_of(",;.)") + 1);
        const auto term =
            std::find_if(terms.begin(), terms.end(), [&](const Term& t) { return t.name == bare; });
        if (term == terms.end())
            continue;
        const size_t start = word.data() - message.data();
        result.append(message.substr(copied, start - copied)).append(term->spelling);
        copied = start + bare.size();
    }
    return result.append(message.substr(copied));
}

} // namespace rangeloom
