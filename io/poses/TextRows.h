// Lines and cells of the small tables that hold poses, times and calibrations.
#pragma once

#include "core/Error.h"

#include <functional>
#include <optional>
#include <vector>

namespace rangeloom {

using Cells = std::vector<std::string_view>;

// The whole file, whose lines then end in line feeds. Throws FileError.
std::string readRowText(const Path& path);

// Calls `take` for each line that is not blank. Its errors are given the file and the line.
void forEachRow(const Path& path, std::string_view text,
                const std::function<void(std::string_view line)>& take);

// Runs `work`, and gives its errors the file and the line on which `part` of the text starts.
void atRow(const Path& path, std::string_view text, std::string_view part, const std::function<void()>& work);

// Split at every separator that people use; empty cells vanish.
Cells looseCells(std::string_view line);

// Split at the line's own separator: a semicolon, a comma, a tab, or else spaces. Empty cells stay, and
// quotes protect what they hold.
Cells strictCells(std::string_view line);

// A spreadsheet's error, such as "#N/A", is no comment: skipping its row would shift every later pose.
bool isComment(std::string_view line);

// Throws unless it is a finite number.
double numberIn(std::string_view cell);

// Whole numbers from here on are times.
constexpr double largestScanNumber = 1e7;

// The last number in a name: 12 for "scan_000012", 1.5 for "1.5". Seconds and nanoseconds, as in
// "1700000000_500000000", are one number.
struct NameNumber {
    double value;
    bool isWhole;              // as it is written
    size_t fractionDigits = 0; // of seconds and nanoseconds, those of the second part
};
// Milli- and microseconds are padded to their digits. Nanoseconds may not be, which only other names can
// show.
enum class NameFraction { ByItsDigits, Nanoseconds };
std::optional<NameNumber> numberInName(std::string_view stem,
                                       NameFraction fraction = NameFraction::ByItsDigits);

} // namespace rangeloom
