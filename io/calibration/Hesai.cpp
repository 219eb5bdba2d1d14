// Hesai's angle corrections: a row for each channel, with its number from 1, its elevation and its azimuth,
// in degrees.
#include "io/calibration/Calibration.h"

#include "core/Error.h"
#include "core/Text.h"

#include <algorithm>
#include <set>

namespace rangeloom {
namespace {

std::vector<std::string> cellsOf(std::string_view line)
{
    const size_t separator = line.find_first_of(";\t");
    std::vector<std::string> cells;
    for (const std::string_view cell :
         words(line, separator != std::string_view::npos        ? line.substr(separator, 1)
                     : line.find(',') != std::string_view::npos ? ","
                                                                : " ")) {
        std::string& plain = cells.emplace_back(lowered(joined(words(cell, " \t\r\""), " ")));
        // Between other separators, a comma is a decimal one.
        std::replace(plain.begin(), plain.end(), ',', '.');
    }
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

// Newer models put a line of "EEFF" and a version before the table, and a SHA-256 after it.
bool isHesaiFraming(const std::vector<std::string>& cells)
{
    constexpr size_t checksumDigits = 64;
    return cells[0] == "eeff" || (cells.size() == 1 && cells[0].size() == checksumDigits);
}

std::optional<size_t> columnTitled(const std::vector<std::string>& cells, std::string_view start,
                                   std::string_view otherStart)
{
    for (size_t column = 0; column < cells.size(); ++column) {
        if (cells[column].starts_with(start) || cells[column].starts_with(otherStart))
            return column;
    }
    return std::nullopt;
}

} // namespace

SensorModel parseHesaiCsv(std::string_view file)
{
    const std::string lines = withLineFeeds(std::string(file));
    std::string_view text = lines;
    std::vector<Beam> beams;
    std::set<int> channels;
    size_t channelColumn = 0, elevationColumn = 1, columns = 0;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = takeLine(text);
        const std::vector<std::string> cells = cellsOf(line);
        if (cells.empty() || cells[0].starts_with('#') || isHesaiFraming(cells))
            continue;
        columns = columns > 0 ? columns : cells.size();
        if (const auto titled = columnTitled(cells, "elev", "vertical"); titled && beams.empty()) {
            elevationColumn = *titled;
            channelColumn = columnTitled(cells, "channel", "laser").value_or(0);
            continue;
        }
        const bool isWhole = cells.size() == columns && elevationColumn != channelColumn &&
                             std::max(elevationColumn, channelColumn) < columns;
        const auto channel = isWhole ? parseNumber<int>(cells[channelColumn]) : std::nullopt;
        const auto elevationDeg = isWhole ? parseNumber<double>(cells[elevationColumn]) : std::nullopt;
        if (!channel || *channel < 0 || !elevationDeg || !(std::abs(*elevationDeg) <= 90))
            fail("line {}: {} is not a channel's number, elevation and azimuth, as in Hesai's angle "
                 "corrections",
                 number, excerpt(line));
        if (!channels.insert(*channel).second)
            fail("line {}: channel {} stands twice", number, *channel);
        beams.push_back({*elevationDeg, 0, channel});
    }
    if (beams.empty())
        fail("it lists no channels, as Hesai's angle corrections do");
    for (Beam& beam : beams) // the drivers number the rings from 0
        beam.ring = beam.ring.value() - *channels.begin();
    SensorModel model{.width = 1800, .unsettled = {.widthIsOpen = true}};
    model.setBeams(beams);
    model.validate();
    return model;
}

} // namespace rangeloom
