#include "io/clouds/TextHead.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "io/clouds/Degrees.h"
#include "io/clouds/LeadingColumns.h"

namespace rangeloom {
namespace {

// A damaged first row must not pass for a caption. Below the titles, any number makes a line a row.
bool isRowOfNumbers(std::string_view line, bool isBelowTitles)
{
    TextCells cells = TextDialect::of(line).split(line);
    std::erase(cells, "");
    const auto isNumber = [](std::string_view cell) {
        return isNumberInAnyDialect(cell) || looksNumeric(cell);
    };
    const auto numbers = std::ranges::count_if(cells, isNumber);
    return (numbers >= 3 && 2 * numbers >= std::ssize(cells)) ||
           (numbers == 2 && cells.size() <= 3 && isNumber(cells[0])) ||
           (numbers > 0 && isBelowTitles && !countOnLine(line));
}

// pandas titles an array's columns 0, 1, 2 and so on, after an empty title for its index. Without that, they
// are told from a point only by the fractions in the rows below.
bool isPandasTitles(const TextCells& cells, std::string_view nextLine)
{
    const size_t first = !cells.empty() && cells[0].empty();
    if (cells.size() < first + 3)
        return false;
    for (size_t i = first; i < cells.size(); ++i) {
        if (cells[i] != std::to_string(i - first))
            return false;
    }
    const TextCells next = TextDialect{','}.split(nextLine);
    const auto hasFraction = [](std::string_view cell) { return cell.find('.') != std::string_view::npos; };
    return first == 1 ||
           (next.size() == cells.size() && std::all_of(next.begin(), next.begin() + 3, hasFraction));
}

// 1,234 may be a thousand times more than it seems, unless another number shows what its comma is.
bool findDecimalCommas(const std::vector<TextCells>& rows)
{
    std::optional<std::string_view> withComma;
    bool isCertain = false;
    for (const TextCells& row : rows) {
        for (const std::string_view cell : row) {
            const size_t comma = cell.find(',');
            if (comma == std::string_view::npos || !looksNumeric(cell))
                continue;
            if (!TextDialect{' ', true}.number(cell))
                fail("the number {} has a thousands separator; save it without", excerpt(cell));
            const std::string_view whole = cell.substr(0, comma).substr(cell[0] == '-' || cell[0] == '+');
            isCertain |= cell.size() - comma != 4 || whole.size() > 3 || whole.empty() || whole[0] == '0';
            withComma = withComma.value_or(cell);
        }
    }
    if (withComma && !isCertain)
        fail("the comma in {} may mark decimals or thousands; save it with decimal points and no thousands "
             "separator",
             excerpt(*withComma));
    return isCertain;
}

// The titles in a line, which may be a comment, and may have other separators than the rows.
TextCells titlesIn(std::string_view line, const TextDialect& dialect)
{
    if (const size_t first = line.find_first_not_of("#/% "); first != std::string_view::npos)
        line.remove_prefix(first);
    for (const char separator : {dialect.separator, ',', ';', '\t', ' '}) {
        if (TextCells titles = TextDialect{separator}.split(line); titles.size() >= 3)
            return titles;
    }
    return {};
}

// Takes the last line that names x, y and z, and any line of units below it.
bool takeTitles(TextHead& head, const std::vector<std::string_view>& lines, const TextCells& firstRow)
{
    const size_t cellsInRow = firstRow.size();
    for (size_t i = lines.size(); i-- > 0;) {
        const TextCells titles = titlesIn(lines[i], head.dialect);
        const std::optional<AxisColumns> axes = findAxisTitles(titles);
        if (!axes && titlesDegrees(titles))
            refuseDegrees("its titles name a latitude");
        // A comment may only happen to name them.
        if (!axes || (!holdsCells(lines[i]) && titles.size() != cellsInRow))
            continue;
        if (titles.size() < cellsInRow && isNumberInAnyDialect(firstRow[titles.size()]))
            fail("it has {} titles, and its rows have {} values", titles.size(), cellsInRow);
        head.axes = *axes;
        head.columns.resize(titles.size());
        for (size_t column = 0; column < titles.size(); ++column)
            head.columns[column].title = printable(titles[column]);
        const TextCells units = i + 1 < lines.size() ? titlesIn(lines[i + 1], head.dialect) : TextCells();
        for (AxisColumn& axis : head.axes) {
            if (axis.column < units.size())
                axis.metresPerUnit = metresPerUnitNamed(units[axis.column]).value_or(axis.metresPerUnit);
        }
        return true;
    }
    if (!lines.empty() && holdsCells(lines.back())) {
        const TextCells titles = head.dialect.split(lines.back());
        if (titles.size() == cellsInRow)
            fail("it has no x, y and z; its titles are: {}. Title those three columns x, y and z, with any "
                 "unit in brackets",
                 printable(joined(titles)));
    }
    return false;
}

void placeUntitledAxes(TextHead& head, const std::vector<TextCells>& rows, size_t column)
{
    const auto isEmpty = [&](const TextCells& row) { return column >= row.size() || row[column].empty(); };
    for (AxisColumn& axis : head.axes) {
        while (column < head.columns.size() &&
               (!head.columns[column].holdsNumbers || std::ranges::all_of(rows, isEmpty)))
            ++column;
        if (column == head.columns.size())
            fail("its rows do not have three columns of numbers, for x, y and z");
        axis.column = column++;
    }
}

// A column is of text if most of its cells are.
void findTextColumns(TextHead& head, const std::vector<TextCells>& rows)
{
    for (size_t column = 0; column < head.columns.size(); ++column) {
        std::int64_t excess = 0;
        for (const TextCells& row : rows) {
            if (column < row.size() && !row[column].empty())
                excess += isText(row[column]) ? 1 : -1;
        }
        head.columns[column].holdsNumbers = excess <= 0;
    }
}

// The start of a file, in whole lines.
std::string firstLinesOf(const InputFile& file)
{
    std::string text = file.text(0, limits::headerBytes / 16);
    refuseUtf16(text);
    if (text.find('\0') != std::string::npos)
        fail("it is not text");
    if (std::ssize(text) < file.size())
        text.resize(text.rfind(lineEndOf(text)) + 1);
    return text;
}

} // namespace

std::optional<std::int64_t> countOnLine(std::string_view line)
{
    constexpr std::string_view padding = " \t\r,;\"";
    const size_t first = line.find_first_not_of(padding);
    if (first == std::string_view::npos)
        return std::nullopt;
    return parseNumber<std::uint32_t>(line.substr(first, line.find_last_not_of(padding) + 1 - first));
}

TextHead readTextHead(const InputFile& file)
{
    constexpr size_t sampledRows = 200;
    const std::string text = firstLinesOf(file);
    TextHead head{{.lineEnd = lineEndOf(text)}};
    std::vector<std::string_view> before; // the lines before the first row, but for blank ones and a count
    bool hasIndexColumn = false, isBelowTitles = false;
    std::string_view rest = withoutByteOrderMark(text);
    for (std::string_view after = rest; !rest.empty(); rest = after, ++head.start.line) {
        const std::string_view line = takeLine(after, head.start.lineEnd);
        if (holdsCells(line) && isRowOfNumbers(line, isBelowTitles)) {
            head.dialect = TextDialect::of(line);
            const TextCells cells = head.dialect.split(line);
            if (!before.empty() || !isPandasTitles(cells, after.substr(0, after.find(head.start.lineEnd))))
                break;
            hasIndexColumn = cells[0].empty();
        } else if (const auto count = countOnLine(line)) {
            head.count = count;
        } else if (line.find_first_not_of(" \t\r,;|\"") != std::string_view::npos) {
            before.push_back(line);
            isBelowTitles |= holdsCells(line) && findAxisTitles(titlesIn(line, TextDialect::of(line)));
        }
    }
    head.start.offset = std::ssize(text) - std::ssize(rest);

    std::vector<TextCells> rows;
    size_t cellsInRow = 0;
    while (!rest.empty() && rows.size() < sampledRows) {
        if (const std::string_view line = takeLine(rest, head.start.lineEnd);
            holdsCells(line) && !countOnLine(line))
            rows.push_back(head.dialect.split(line));
    }
    if (!rows.empty())
        cellsInRow = rows[0].size();
    else if (!before.empty())
        head.dialect = TextDialect::of(before.back());
    if (cellsInRow > limits::fields)
        fail("it is past the limit of {} columns", limits::fields);
    head.dialect.hasDecimalCommas = findDecimalCommas(rows);
    head.hasTitles = takeTitles(head, before, rows.empty() ? TextCells() : rows[0]);
    if (rows.empty() && (std::ssize(text) < file.size() || !head.hasTitles ||
                         !findAxisTitles(titlesIn(before.back(), head.dialect))))
        fail("{}", file.size() == 0 ? "it is empty"
                                    : "it does not start with rows of three numbers or more, for x, y and z");
    if (head.columns.size() > limits::fields)
        fail("it is past the limit of {} columns", limits::fields);
    if (!head.hasTitles)
        head.columns.resize(cellsInRow);
    findTextColumns(head, rows);
    if (!head.hasTitles)
        placeUntitledAxes(head, rows, hasIndexColumn ? 1 : countLeadingColumns(rows, head.dialect));
    for (const AxisColumn& axis : head.axes)
        head.columns[axis.column].holdsNumbers = true;
    return head;
}

} // namespace rangeloom
