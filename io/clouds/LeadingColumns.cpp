#include "io/clouds/LeadingColumns.h"

#include "core/Text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace rangeloom {

namespace {

// Seconds since 1970 are too large for a coordinate. Those of a GPS week look like an easting, but they only
// grow, and the two numbers after them are no northing and height.
bool startsWithTimes(const std::vector<TextCells>& rows, const TextDialect& dialect)
{
    constexpr double beyondAnyCoordinate = 1e8, farM = 1e4, beyondAnyHeight = 1e5;
    double before = farM;
    return std::ranges::all_of(rows, [&](const TextCells& row) {
        const auto at = [&](size_t column) {
            return column < row.size() ? dialect.number(row[column]).value_or(NAN) : NAN;
        };
        const bool grows = at(0) >= std::exchange(before, at(0));
        return at(0) > beyondAnyCoordinate ||
               (grows && (std::abs(at(1)) < farM / 10 || std::abs(at(2)) > beyondAnyHeight));
    });
}

} // namespace

size_t countLeadingColumns(const std::vector<TextCells>& rows, const TextDialect& dialect)
{
    constexpr size_t fewestRows = 3, faroColumns = 8;
    const auto hasFraction = [&](std::string_view cell) {
        return dialect.number(cell) &&
               cell.find(dialect.hasDecimalCommas ? ',' : '.') != std::string_view::npos;
    };
    const auto hasFractionsFrom = [&](size_t first) {
        return rows.size() >= fewestRows && std::ranges::any_of(rows, [&](const TextCells& row) {
                   return row.size() >= first + 3 && std::all_of(&row[first], &row[first] + 3, hasFraction);
               });
    };
    const auto holdsForAll = [&](size_t column, const auto& test) {
        return std::ranges::all_of(
            rows, [&](const TextCells& row) { return column < row.size() && test(row[column]); });
    };
    const auto isWhole = [](std::string_view cell) { return parseNumber<std::uint32_t>(cell).has_value(); };
    if (hasFractionsFrom(2) && rows[0].size() == faroColumns &&
        std::ranges::all_of(std::array{0, 1, 5, 6, 7},
                            [&](size_t column) { return holdsForAll(column, isWhole); }))
        return 2;
    std::set<std::string_view> names;
    const auto isNewName = [&](std::string_view cell) {
        return (isWhole(cell) || isText(cell)) && names.insert(cell).second;
    };
    return hasFractionsFrom(1) && (holdsForAll(0, isNewName) || startsWithTimes(rows, dialect));
}

} // namespace rangeloom
