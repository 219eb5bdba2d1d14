// Words and numbers to and from text, the same in every locale.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rangeloom {

std::string lowered(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view text);
std::vector<std::string_view> words(std::string_view line, std::string_view separators = " \t\r");

// Takes the first line off `text`, and returns it without its line end.
std::string_view takeLine(std::string_view& text, char lineEnd = '\n');

// A text that has no line feed gets one for each carriage return, which then ends its lines.
std::string withLineFeeds(std::string text);

// Control characters become '?', so that a name cannot break a line or steer a terminal.
std::string printable(std::string_view text);

// A short piece of a file, in quotes, for a message.
std::string excerpt(std::string_view text);

std::string bytesText(double bytes);                            // "1.5 GiB"
std::string countText(std::int64_t count);                      // "124,668"
std::string counted(std::int64_t count, std::string_view noun); // "1 scan", "2 scans"
std::string shortCount(double count);                           // "9M"

template <class Names>
std::string joined(const Names& names, std::string_view separator = ", ")
{
    std::string text;
    for (const auto& name : names)
        text.append(text.empty() ? "" : separator).append(name);
    return text;
}

// "a, b or c"
std::string alternatives(const std::vector<std::string>& names);

// The whole word as a number, with an optional '+'.
template <class T>
std::optional<T> parseNumber(std::string_view word)
{
    if (word.size() > 1 && word[0] == '+' && word[1] != '-')
        word.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size())
        return std::nullopt;
    return value;
}

// Throws DataError for a name from a file that is past the limit. Control characters become '?'.
std::string checkedName(std::string_view name);

// The same on every machine, so it may be stored.
std::uint64_t checksumOfText(std::string_view text);

} // namespace rangeloom
