#include "io/poses/TextRows.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "io/files/InputFile.h"

#include <algorithm>
#include <cmath>

namespace rangeloom {
namespace {

constexpr std::string_view looseSeparators = " \t\r\n,;:\"";

std::string_view trimmedCell(std::string_view cell)
{
    const size_t first = cell.find_first_not_of(" \t\r\"");
    return first == std::string_view::npos ? cell.substr(0, 0)
                                           : cell.substr(first, cell.find_last_not_of(" \t\r\"") + 1 - first);
}

// The run of those characters that ends just before `end`.
std::string_view runBefore(std::string_view text, size_t end, std::string_view characters)
{
    const size_t first = text.substr(0, end).find_last_not_of(characters) + 1;
    return text.substr(first, end - first);
}

} // namespace

std::string readRowText(const Path& path)
{
    std::string text = withLineFeeds(readText(path, limits::poseFileBytes));
    withFile(path, [&] { refuseUtf16(text); });
    return text;
}

void atRow(const Path& path, std::string_view text, std::string_view part, const std::function<void()>& work)
{
    try {
        work();
    } catch (const DataError& error) {
        throw FileError(
            path, fmt::format("line {}: {}", 1 + std::count(text.data(), part.data(), '\n'), error.what()));
    }
}

void forEachRow(const Path& path, std::string_view text,
                const std::function<void(std::string_view line)>& take)
{
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = takeLine(rest);
        atRow(path, text, line, [&] {
            if (std::ssize(line) > limits::headerBytes)
                fail("it is past the limit of {}", bytesText(limits::headerBytes));
            if (line.find_first_not_of(looseSeparators) != std::string_view::npos)
                take(line);
        });
    }
}

Cells looseCells(std::string_view line)
{
    return words(line, looseSeparators);
}

Cells strictCells(std::string_view line)
{
    constexpr std::string_view separators = ";,\t";
    const auto* separator = std::find_if(separators.begin(), separators.end(),
                                         [&](char c) { return line.find(c) != std::string_view::npos; });
    if (separator == separators.end())
        return words(line, " \r\"");
    Cells cells;
    bool isQuoted = false;
    for (size_t first = 0, at = 0; at <= line.size(); ++at) {
        if (at == line.size() || (line[at] == *separator && !isQuoted)) {
            cells.push_back(trimmedCell(line.substr(first, at - first)));
            first = at + 1;
        } else if (line[at] == '"') {
            isQuoted = !isQuoted;
        }
    }
    return cells;
}

bool isComment(std::string_view line)
{
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(looseSeparators)));
    const std::string_view first = line.substr(0, line.find_first_of(looseSeparators));
    return first.starts_with('#') && first != "#N/A" && !first.ends_with('!') && !first.ends_with('?');
}

double numberIn(std::string_view cell)
{
    const double number = parseNumber<double>(cell).value_or(NAN);
    if (std::isfinite(number))
        return number;
    const size_t comma = cell.find(',');
    if (comma != std::string_view::npos && parseNumber<double>(std::string(cell).replace(comma, 1, ".")))
        fail("it has decimal commas; numbers need a decimal point");
    fail("{} is not a finite number", excerpt(cell));
}

std::optional<NameNumber> numberInName(std::string_view stem, NameFraction fraction)
{
    constexpr std::string_view digits = "0123456789";
    constexpr size_t nanosecondDigits = 9, epochDigits = 10;
    const size_t end = stem.find_last_of(digits) + 1;
    std::string_view last = runBefore(stem, end, "0123456789.");
    const size_t start = end - last.size();
    last.remove_prefix(std::min(last.size(), last.find_first_of(digits)));
    const std::optional<double> value = parseNumber<double>(last);
    if (!value)
        return std::nullopt;
    const bool isWhole = last.find('.') == std::string_view::npos;
    if (isWhole && last.size() <= nanosecondDigits && start > 0 &&
        (stem[start - 1] == '_' || stem[start - 1] == '-')) {
        const std::string_view seconds = runBefore(stem, start - 1, digits);
        if (seconds.size() == epochDigits || (!seconds.empty() && last.size() == nanosecondDigits)) {
            const bool isCoarser =
                fraction == NameFraction::ByItsDigits && (last.size() == 3 || last.size() == 6);
            const double perSecond = !isCoarser ? 1e9 : last.size() == 3 ? 1e3 : 1e6;
            return NameNumber{parseNumber<double>(seconds).value_or(0) + *value / perSecond, false,
                              last.size()};
        }
    }
    return NameNumber{*value, isWhole};
}

} // namespace rangeloom
