#include "io/clouds/TextCells.h"

#include "core/Text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rangeloom {
namespace {

bool isBlank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

// Of a cell that starts at `at`. Quotes, and the brackets of a title's unit, keep its separators in it.
size_t endOfCell(std::string_view line, size_t at, char separator)
{
    if (at < line.size() && line[at] == '"') {
        for (++at; at < line.size(); ++at) {
            if (line[at] == '"' && (++at == line.size() || line[at] != '"'))
                break;
        }
    }
    if (separator != ' ')
        return std::min(line.find(separator, at), line.size());
    const auto startsUnit = [&](size_t next) {
        return next < line.size() && (line[next] == '(' || line[next] == '[');
    };
    while (at < line.size() && (!isBlank(line[at]) || startsUnit(at + 1)))
        ++at;
    return at;
}

std::string_view withoutQuotes(std::string_view cell)
{
    while (!cell.empty() && (isBlank(cell.back()) || cell.back() == '"'))
        cell.remove_suffix(1);
    while (!cell.empty() && (isBlank(cell.front()) || cell.front() == '"'))
        cell.remove_prefix(1);
    return cell;
}

// Such as #N/A, #DIV/0! or #NAME?, which are no comments.
bool startsWithSpreadsheetError(std::string_view text)
{
    return text.starts_with('#') &&
           std::ranges::any_of(std::array{"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"},
                               [&](const char* error) { return text.starts_with(error); });
}

} // namespace

TextDialect TextDialect::of(std::string_view row)
{
    // Commas come last: with another separator, they are decimal ones.
    for (const char separator : {';', '|', '\t', ' ', ','}) {
        const std::vector<std::string_view> cells = TextDialect{separator}.split(row);
        const auto isNumber = [&](std::string_view cell) {
            return !cell.starts_with(',') && !cell.ends_with(',') &&
                   (TextDialect{separator, false}.number(cell) || TextDialect{separator, true}.number(cell));
        };
        const auto holdsTwoNumbers = [&](std::string_view cell) {
            const std::vector<std::string_view> parts = words(cell);
            return separator == '\t' && parts.size() > 1 && std::ranges::all_of(parts, isNumber);
        };
        // Tabs that only line the columns up leave empty cells.
        const bool onlyAligns =
            separator == '\t' &&
            std::count(cells.begin(), cells.begin() + std::min<std::ptrdiff_t>(3, std::ssize(cells)), "") > 0;
        const auto numbers =
            std::ranges::count_if(cells, [&](auto cell) { return !cell.empty() && isNumber(cell); });
        if (numbers >= 3 && !onlyAligns && std::ranges::none_of(cells, holdsTwoNumbers))
            return {separator};
    }
    return {row.find(';') != std::string_view::npos   ? ';'
            : row.find(',') != std::string_view::npos ? ','
                                                      : ' '};
}

void TextDialect::split(std::string_view line, std::vector<std::string_view>& cells) const
{
    cells.clear();
    for (size_t at = 0; at < line.size();) {
        while (at < line.size() && isBlank(line[at]) && (line[at] != separator || separator == ' '))
            ++at;
        const size_t end = endOfCell(line, at, separator);
        cells.push_back(withoutQuotes(line.substr(at, end - at)));
        at = end + 1;
    }
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
}

std::vector<std::string_view> TextDialect::split(std::string_view line) const
{
    std::vector<std::string_view> cells;
    split(line, cells);
    return cells;
}

std::optional<double> TextDialect::number(std::string_view cell) const
{
    if (!hasDecimalCommas) {
        if (const std::optional<double> value = parseNumber<double>(cell))
            return value;
    } else if (cell.find('.') == std::string_view::npos) {
        thread_local std::string pointed;
        pointed = cell;
        std::ranges::replace(pointed, ',', '.');
        if (const std::optional<double> value = parseNumber<double>(pointed))
            return value;
    }
    constexpr std::string_view typographicMinus = "\u2212";
    if (cell.starts_with(typographicMinus))
        return number("-" + std::string(cell.substr(typographicMinus.size())));
    if (startsWithSpreadsheetError(cell))
        return NAN;
    for (const char* missing : {"", "na", "n/a", "null", "none"}) {
        if (lowered(cell) == missing)
            return NAN;
    }
    return std::nullopt;
}

bool isNumberInAnyDialect(std::string_view cell)
{
    return TextDialect{' ', false}.number(cell) || TextDialect{' ', true}.number(cell);
}

bool looksNumeric(std::string_view cell)
{
    return cell.find_first_of("0123456789") != std::string_view::npos &&
           cell.find_first_not_of("0123456789+-.,'eE ") == std::string_view::npos;
}

bool isText(std::string_view cell)
{
    const size_t first = cell.find_first_not_of("(-"), last = cell.find_last_not_of(")-");
    const std::string_view bare =
        first > last || first == std::string_view::npos ? cell : cell.substr(first, last + 1 - first);
    return !isNumberInAnyDialect(cell) && !(looksNumeric(bare) && bare.find('-') == std::string_view::npos);
}

bool holdsCells(std::string_view line)
{
    const auto* first = std::ranges::find_if_not(line, [](char c) {
        return isBlank(c) || c == ',' || c == ';' || c == '|' || c == '"' || c == '\x1A';
    });
    const std::string_view rest(first, line.end());
    return !rest.empty() && (rest[0] != '#' || startsWithSpreadsheetError(rest)) && !rest.starts_with("//");
}

} // namespace rangeloom
