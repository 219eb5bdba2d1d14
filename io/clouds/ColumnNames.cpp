#include "io/clouds/ColumnNames.h"

#include "core/Error.h"
#include "core/FieldNames.h"
#include "core/Text.h"

#include <cmath>
#include <set>

namespace rangeloom {
namespace {

constexpr std::string_view titlePunctuation = " \t_.:-/#()[]'";

constexpr std::int64_t sampledRows = 4096;

struct AxisTitle {
    int axis, rank; // of several titles for one axis, the least rank is taken
    double metresPerUnit;
};

std::optional<AxisTitle> axisOfTitle(std::string_view title)
{
    static constexpr std::pair<std::string_view, int> names[] = {
        {"x", 0},     {"y", 1},     {"z", 2},         {"easting", 0},    {"northing", 1}, {"east", 0},
        {"north", 1}, {"up", 2},    {"elevation", 2}, {"elev", 2},       {"height", 2},   {"altitude", 2},
        {"alt", 2},   {"level", 2}, {"rl", 2},        {"rechtswert", 0}, {"hochwert", 1}, {"höhe", 2},
        {"e", 0},     {"n", 1},     {"h", 2},         {"xyz0", 0},       {"xyz1", 1},     {"xyz2", 2}};
    constexpr std::array<std::string_view, 9> affixes{"points", "point",     "position", "pos", "coordinate",
                                                      "coord",  "cartesian", "field",    "p"};
    const std::string text = lowered(title);
    std::string plain;
    double metresPerUnit = 1;
    // A unit in brackets may have several words. Elsewhere, "in" is none.
    const size_t bracket = std::min(text.find_first_of("(["), text.size());
    const std::optional<double> bracketed = metresPerUnitNamed(text.substr(bracket));
    for (const std::string_view word :
         words(std::string_view(text).substr(0, bracketed ? bracket : text.size()), titlePunctuation)) {
        if (const auto unit = metresPerUnitNamed(word); unit && word != "in")
            metresPerUnit = *unit;
        else if (word != "in" || text.ends_with("in"))
            plain += word;
    }
    metresPerUnit = bracketed.value_or(metresPerUnit);
    const bool isParaView =
        plain.size() == 7 && plain.starts_with("points") && std::isdigit(std::uint8_t(plain[6]));
    if (isParaView)
        plain.replace(0, 6, "xyz");
    for (int rank = 0; rank < std::ssize(names); ++rank) {
        const auto& [name, axis] = names[rank];
        const auto hasAffix = [&, name = std::string(name)](std::string_view affix) {
            return plain == std::string(affix) + name || plain == name + std::string(affix);
        };
        if (plain == name || std::ranges::any_of(affixes, hasAffix))
            return AxisTitle{axis, 2 * rank + (plain != name), metresPerUnit};
    }
    return std::nullopt;
}

// Whether a test holds for three columns in a row, in a sample of the rows that have numbers there.
template <class Test>
bool holdsForTriple(const std::vector<Field>& columns, size_t first, const Test& test)
{
    const std::int64_t rows = columns[0].rows;
    if (first + 3 > columns.size() || !(columns[first].name + columns[first + 2].name).empty())
        return false;
    bool anyTells = false;
    for (std::int64_t row = 0; row < rows; row += rows / sampledRows + 1) {
        const glm::dvec3 values(columns[first].at(row), columns[first + 1].at(row),
                                columns[first + 2].at(row));
        const bool tells = glm::length(values) > 0;
        if (tells && !test(values))
            return false;
        anyTells |= tells;
    }
    return anyTells;
}

// Of four columns of bytes after z. A label or an opacity has few values, where the parts of a colour have
// many.
bool endsInLabel(const std::vector<Field>& columns)
{
    constexpr size_t mostLabels = 64;
    const auto valuesOf = [](const Field& column) {
        std::set<double> values;
        for (std::int64_t row = 0; row < column.rows; row += column.rows / sampledRows + 1)
            values.insert(std::isnan(column.at(row)) ? 0 : column.at(row));
        return values;
    };
    const std::set<double> last = valuesOf(columns[6]);
    const size_t ofColour = std::min(valuesOf(columns[4]).size(), valuesOf(columns[5]).size());
    return (last.size() <= mostLabels && 2 * last.size() < ofColour) || last == std::set{255.0};
}

bool isUnitVector(const glm::dvec3& values)
{
    constexpr double rounding = 0.02;
    return std::abs(glm::length(values) - 1) < rounding;
}

bool isByteColour(const glm::dvec3& values)
{
    return std::ranges::all_of(std::array{values.x, values.y, values.z}, [](double value) {
        return value >= 0 && value <= 255 && value == std::floor(value);
    });
}

} // namespace

std::optional<double> metresPerUnitNamed(std::string_view name)
{
    constexpr double foot = 0.3048, surveyFoot = 1200.0 / 3937;
    static constexpr std::pair<std::string_view, double> units[] = {{"m", 1},
                                                                    {"metre", 1},
                                                                    {"metres", 1},
                                                                    {"meter", 1},
                                                                    {"meters", 1},
                                                                    {"cm", 0.01},
                                                                    {"mm", 0.001},
                                                                    {"ft", foot},
                                                                    {"foot", foot},
                                                                    {"feet", foot},
                                                                    {"usft", surveyFoot},
                                                                    {"ftus", surveyFoot},
                                                                    {"sft", surveyFoot},
                                                                    {"ussurveyfeet", surveyFoot},
                                                                    {"ussurveyfoot", surveyFoot},
                                                                    {"ift", foot},
                                                                    {"in", foot / 12},
                                                                    {"km", 1000}};
    const std::string plain = joined(words(lowered(name), titlePunctuation), "");
    for (const auto& [unit, metres] : units) {
        if (plain == unit)
            return metres;
    }
    return std::nullopt;
}

std::optional<AxisColumns> findAxisTitles(std::span<const std::string_view> titles)
{
    AxisColumns columns;
    std::array<int, 3> ranks{INT32_MAX, INT32_MAX, INT32_MAX};
    for (size_t column = 0; column < titles.size(); ++column) {
        if (const auto title = axisOfTitle(titles[column]); title && title->rank < ranks[title->axis]) {
            ranks[title->axis] = title->rank;
            columns[title->axis] = {column, title->metresPerUnit};
        }
    }
    return std::ranges::count(ranks, INT32_MAX) == 0 ? std::optional(columns) : std::nullopt;
}

bool titlesDegrees(std::span<const std::string_view> titles)
{
    return std::ranges::any_of(titles, [](std::string_view title) {
        const std::string text = lowered(title);
        const std::vector<std::string_view> parts = words(text, titlePunctuation);
        return !parts.empty() && (parts[0] == "lat" || parts[0] == "latitude");
    });
}

std::vector<std::string> nameUntitledColumns(std::vector<Field>& columns)
{
    const auto name = [&](size_t first, const std::array<const char*, 3>& names) {
        for (size_t i = 0; i < 3; ++i)
            columns[first + i].name = names[i];
    };
    name(0, {"x", "y", "z"});
    const auto nameTriple = [&](const auto& test, const std::array<const char*, 3>& names) {
        // After an intensity, as a .pts has it, is likelier than before one.
        for (const size_t first : {4, 3, 7, 6}) {
            if (holdsForTriple(columns, first, test))
                return name(first, names);
        }
    };
    nameTriple(isUnitVector, {"nx", "ny", "nz"});
    std::vector<std::string> notes;
    if (holdsForTriple(columns, 3, isByteColour) && holdsForTriple(columns, 4, isByteColour)) {
        const bool isFirst = endsInLabel(columns);
        notes.push_back(fmt::format("its columns 4 to 7 could all be of a colour, which is taken to be in "
                                    "{}; a row of titles settles that",
                                    isFirst ? "4 to 6" : "5 to 7"));
        if (isFirst)
            columns[6].name = "value7";
    }
    nameTriple(isByteColour, {"red", "green", "blue"});
    bool hasIntensity = false;
    for (size_t i = 3; i < columns.size(); ++i) {
        if (columns[i].name.empty())
            columns[i].name = !std::exchange(hasIntensity, true) ? "intensity"
                              : columns.size() == 5 && holdsRingNumbers(columns[i])
                                  ? "ring"
                                  : fmt::format("value{}", i + 1);
    }
    return notes;
}

} // namespace rangeloom
