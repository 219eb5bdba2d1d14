#include "io/poses/Times.h"

#include "core/Interpolation.h"
#include "core/Text.h"
#include "io/poses/TextRows.h"

#include <algorithm>
#include <cmath>
#include <ctime>

namespace rangeloom {
namespace {

constexpr double year1998 = 9e8, year2103 = 4.2e9;

std::optional<double> secondsOfDate(std::string_view cell)
{
    std::string text(cell);
    std::replace(text.begin(), text.end(), 'T', ' ');
    std::tm date{};
    const char* rest = strptime(text.c_str(), "%Y-%m-%d %H:%M:%S", &date);
    if (!rest)
        return std::nullopt;
    char* zone = const_cast<char*>(rest);
    double fraction = 0;
    if (*rest == '.')
        zone += std::from_chars(rest, text.c_str() + text.size(), fraction).ptr - rest;
    std::tm offset{};
    const char* end = *zone ? strptime(zone, "%z", &offset) : zone;
    if (!end || *end)
        return std::nullopt;
    return double(timegm(&date) - offset.tm_gmtoff) + fraction;
}

} // namespace

double timeIn(std::string_view cell)
{
    const auto seconds = cell.find(':') == std::string_view::npos ? std::nullopt : secondsOfDate(cell);
    return seconds ? *seconds : numberIn(cell);
}

double unitsPerSecondOf(std::vector<double> times)
{
    constexpr double longestStepS = 5; // of whole numbers that do not count from 1970
    constexpr double longestDatedStepS =
        1e4; // or else they are a finer unit that happens to look like a date
    if (times.empty())
        return 1;
    std::sort(times.begin(), times.end());
    const double step = typicalStep(times);
    const bool areWhole =
        std::all_of(times.begin(), times.end(), [](double t) { return t == std::floor(t); });
    for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
        if (times[0] / unit > year1998 && times[0] / unit < year2103 && step / unit < longestDatedStepS)
            return unit;
    }
    double unit = 1;
    while (unit < 1e9 && (times.back() / unit > year2103 || (areWhole && step / unit > longestStepS)))
        unit *= 1000;
    return unit;
}

TimesFile readTimes(const Path& path)
{
    TimesFile file;
    forEachRow(path, readRowText(path), [&](std::string_view line) {
        const Cells loose = looseCells(line);
        const bool isTitle = file.times.empty() && std::none_of(loose.begin(), loose.end(), [](auto cell) {
                                 return parseNumber<double>(cell).has_value() || cell[0] == '#';
                             });
        if (isComment(line) || isTitle)
            return;
        if (const auto date = secondsOfDate(joined(words(line, " \t\r\",;"), " ")))
            return file.times.push_back(*date);
        Cells cells = strictCells(line);
        std::erase(cells, std::string_view());
        if (cells.size() == 1)
            return file.times.push_back(timeIn(cells[0]));
        if (cells.size() != 2)
            fail("it has {} values, not a time, or a scan and its time", cells.size());
        const double last = timeIn(cells[1]);
        const bool isFileName = !parseNumber<double>(cells[0]);
        const auto first = numberInName(isFileName ? Path(cells[0]).stem().string() : std::string(cells[0]));
        if (!first)
            fail("{} is no scan's number", excerpt(cells[0]));
        if (!isFileName && first->isWhole && first->value > year1998 && last < 1e9)
            return file.times.push_back(first->value + last / 1e9);
        file.numbers.push_back(first->value);
        file.times.push_back(last);
    });
    auto sorted = file.numbers;
    std::sort(sorted.begin(), sorted.end());
    if (!sorted.empty() && (sorted.size() != file.times.size() ||
                            std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end()))
        throw FileError(
            path, "its first column does not number the scans; if it has decimal commas, its times need "
                  "a decimal point");
    return file;
}

} // namespace rangeloom
