#include "core/Text.h"

#include "core/Error.h"
#include "core/Limits.h"
#include "core/Portable.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace rangeloom {

std::string lowered(std::string_view text)
{
    std::string result(text);
    for (char& c : result)
        c = c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c;
    return result;
}

std::string_view withoutByteOrderMark(std::string_view text)
{
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::vector<std::string_view> words(std::string_view line, std::string_view separators)
{
    std::vector<std::string_view> result;
    for (size_t start = line.find_first_not_of(separators); start != std::string_view::npos;) {
        const size_t end = line.find_first_of(separators, start);
        result.push_back(line.substr(start, end - start));
        start = line.find_first_not_of(separators, end);
    }
    return result;
}

std::string_view takeLine(std::string_view& text, char lineEnd)
{
    const size_t end = text.find(lineEnd);
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    return line;
}

std::string withLineFeeds(std::string text)
{
    if (text.find('\n') == std::string::npos)
        std::replace(text.begin(), text.end(), '\r', '\n');
    return text;
}

std::string printable(std::string_view text)
{
    std::string result(text);
    const auto isControl = [](unsigned char c) { return c < 32 || c == 127; };
    std::replace_if(result.begin(), result.end(), isControl, '?');
    return result;
}

std::string checkedName(std::string_view name)
{
    if (std::ssize(name) > limits::nameBytes)
        fail("the name {} is past the limit of {} bytes", excerpt(name), limits::nameBytes);
    return printable(name);
}

std::string excerpt(std::string_view text)
{
    constexpr size_t longest = 32;
    return fmt::format("'{}{}'", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::string alternatives(const std::vector<std::string>& names)
{
    std::string text;
    for (size_t i = 0; i < names.size(); ++i)
        text.append(i == 0 ? "" : i + 1 == names.size() ? " or " : ", ").append(names[i]);
    return text;
}

std::string bytesText(double bytes)
{
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < units.size(); ++unit)
        bytes /= 1024;
    return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, units[unit]);
}

std::string countText(std::int64_t count)
{
    std::string text = std::to_string(count);
    for (int at = int(text.size()) - 3; at > (count < 0 ? 1 : 0); at -= 3)
        text.insert(text.begin() + at, ',');
    return text;
}

std::string counted(std::int64_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", countText(count), noun, count == 1 ? "" : "s");
}

std::string shortCount(double count)
{
    constexpr std::array suffixes{"", "K", "M", "B", "T"};
    size_t suffix = 0;
    for (; count >= 999.5 && suffix + 1 < suffixes.size(); ++suffix)
        count /= 1000;
    return fmt::format("{:.3g}{}", count, suffixes[suffix]);
}

std::uint64_t checksumOfText(std::string_view text)
{
    std::uint64_t checksum = 0;
    for (const char c : text)
        checksum = hashBits(checksum, std::uint8_t(c));
    return checksum;
}

} // namespace rangeloom
