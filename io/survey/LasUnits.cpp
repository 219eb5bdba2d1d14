#include "io/survey/LasUnits.h"

#include "core/Assets.h"
#include "core/Text.h"
#include "io/files/Bytes.h"

#include <map>

namespace rangeloom {
namespace {

constexpr std::uint16_t wktRecordId = 2112, geoKeysRecordId = 34735, geoDoublesRecordId = 34736;

// The first of the asset's units that passes a test of its EPSG code, its size, and the systems that use it.
template <class Test>
std::optional<LengthUnit> findLengthUnit(const Test& test)
{
    for (const std::string_view line : words(asset("length-units.txt"), "\n")) {
        const std::vector<std::string_view> cells = words(line, ";");
        const LengthUnit unit{std::string(cells[1]), parseNumber<double>(cells[2]).value_or(1)};
        if (test(parseNumber<int>(cells[0]).value_or(0), unit.metres, cells.size() > 3 ? cells[3] : ""))
            return unit;
    }
    return std::nullopt;
}

std::optional<LengthUnit> unitOfCode(int code)
{
    return findLengthUnit([&](int own, double, std::string_view) { return own == code; });
}

LengthUnit unitOfSystem(int code)
{
    const auto holdsCode = [&](std::string_view run) {
        const std::vector<std::string_view> ends = words(run, "-");
        return parseNumber<int>(ends.front()) <= code && code <= parseNumber<int>(ends.back());
    };
    return findLengthUnit([&](int, double, std::string_view systems) {
               return std::ranges::any_of(words(systems), holdsCode);
           })
        .value_or(LengthUnit());
}

// Under its usual name, if it has one.
std::optional<LengthUnit> unitOfSize(double metres)
{
    constexpr double sameWithin = 1e-7, least = 1e-6, greatest = 1e4; // the two feet differ by 2e-6
    if (!(metres >= least && metres <= greatest))
        return std::nullopt;
    return findLengthUnit(
               [&](int, double own, std::string_view) { return std::abs(own / metres - 1) < sameWithin; })
        .value_or(LengthUnit{fmt::format("{} m", metres), metres});
}

// KEYWORD["name", 1.5, KEYWORD[...]]. A number or a quoted name is a node without children.
struct WktNode {
    std::string word;
    std::vector<WktNode> children;

    bool isOneOf(std::initializer_list<std::string_view> keywords) const
    {
        return !children.empty() && std::ranges::count(keywords, word) > 0;
    }

    const WktNode* child(std::initializer_list<std::string_view> keywords) const
    {
        const auto found =
            std::ranges::find_if(children, [&](const WktNode& c) { return c.isOneOf(keywords); });
        return found == children.end() ? nullptr : &*found;
    }

    // In the order of the text.
    const WktNode* descendant(std::initializer_list<std::string_view> keywords) const
    {
        for (const WktNode& each : children) {
            if (const WktNode* found = each.isOneOf(keywords) ? &each : each.descendant(keywords))
                return found;
        }
        return nullptr;
    }
};

std::vector<WktNode> takeWktNodes(std::string_view& text, int depth)
{
    constexpr int deepest = 32;
    std::vector<WktNode> nodes;
    while (!text.empty()) {
        const size_t length = std::min(text.find_first_of("[](),\" \t\r\n"), text.size());
        if (length > 0) {
            nodes.push_back({lowered(text.substr(0, length))});
            text.remove_prefix(length);
            continue;
        }
        const char mark = text[0];
        text.remove_prefix(1);
        if (mark == ']' || mark == ')')
            break;
        if (mark == '"')
            nodes.push_back({std::string(takeLine(text, '"'))});
        else if ((mark == '[' || mark == '(') && !nodes.empty() && depth < deepest)
            nodes.back().children = takeWktNodes(text, depth + 1);
    }
    return nodes;
}

// A system's own unit, or else that of its first axis.
std::optional<LengthUnit> unitOfWktSystem(const WktNode* system)
{
    const WktNode* unit = system ? system->child({"unit", "lengthunit"}) : nullptr;
    if (const WktNode* axis = system && !unit ? system->child({"axis"}) : nullptr)
        unit = axis->child({"unit", "lengthunit"});
    return unit && unit->children.size() >= 2
               ? unitOfSize(parseNumber<double>(unit->children[1].word).value_or(0))
               : std::nullopt;
}

DeclaredUnits unitsOfWkt(std::string_view text)
{
    const WktNode root{"", takeWktNodes(text, 0)};
    const WktNode* horizontal =
        root.descendant({"projcs", "projcrs", "projectedcrs", "local_cs", "engcrs", "engineeringcrs",
                         "geoccs", "geodcrs", "geodeticcrs", "geogcs", "geogcrs", "geographiccrs"});
    const WktNode* axes = horizontal ? horizontal->child({"cs"}) : nullptr;
    if (horizontal &&
        (horizontal->word.starts_with("geog") || (axes && axes->children[0].word == "ellipsoidal")))
        return {true};
    const WktNode* id = horizontal ? horizontal->child({"authority", "id"}) : nullptr;
    return {false, unitOfWktSystem(horizontal),
            unitOfWktSystem(root.descendant({"vert_cs", "vertcs", "vertcrs", "verticalcrs"})),
            id && id->children.size() >= 2 && id->children[0].word == "EPSG"
                ? parseNumber<int>(id->children[1].word).value_or(0)
                : 0};
}

// Those with one number, by their ids.
std::map<int, double> geoKeysOf(std::string_view directory, std::string_view doubles)
{
    constexpr size_t entryBytes = 8; // the directory's own header is as long
    std::map<int, double> keys;
    for (size_t at = entryBytes; at + entryBytes <= directory.size(); at += entryBytes) {
        const auto [id, place, count, value] = loadUnaligned<std::array<std::uint16_t, 4>>(&directory[at]);
        if (place == 0)
            keys[id] = value;
        else if (place == geoDoublesRecordId && (value + size_t(1)) * sizeof(double) <= doubles.size())
            keys[id] = loadUnaligned<double>(&doubles[value * sizeof(double)]);
    }
    return keys;
}

DeclaredUnits unitsOfGeoKeys(std::map<int, double> keys)
{
    enum Key {
        ModelType = 1024,
        GeographicSystem = 2048,
        ProjectedSystem = 3072,
        LinearUnit = 3076,
        LinearUnitSize = 3077,
        VerticalSystem = 4096,
        VerticalUnit = 4099
    };
    constexpr int geographicModel = 2, degree = 9102, userDefined = 32767, wgs84 = 4326;
    const auto code = [&](Key key) { return keys[key] > 0 && keys[key] < userDefined ? int(keys[key]) : 0; };
    if (code(ModelType) == geographicModel || code(LinearUnit) == degree || code(ProjectedSystem) == wgs84 ||
        (code(ModelType) == 0 && code(GeographicSystem) != 0 && keys[ProjectedSystem] == 0 &&
         keys[LinearUnit] == 0))
        return {true};
    DeclaredUnits units{false, unitOfCode(code(LinearUnit)), unitOfCode(code(VerticalUnit)),
                        code(ProjectedSystem)};
    if (!units.horizontal)
        units.horizontal =
            code(ProjectedSystem) ? unitOfSystem(code(ProjectedSystem)) : unitOfSize(keys[LinearUnitSize]);
    const bool namesDatum = code(VerticalSystem) >= 5000 && code(VerticalSystem) < 5300; // which has no unit
    if (!units.vertical && code(VerticalSystem) && !namesDatum)
        units.vertical = unitOfSystem(code(VerticalSystem));
    return units;
}

} // namespace

bool holdsWkt(const LasRecord& record)
{
    return record.id == wktRecordId;
}

bool holdsGeoTiffKeys(const LasRecord& record)
{
    return record.id == geoKeysRecordId;
}

DeclaredUnits declaredUnits(const std::vector<LasRecord>& records, PreferredRecords preferred)
{
    const auto dataOf = [&](std::uint16_t id) {
        const auto found = std::ranges::find(records, id, &LasRecord::id);
        return found == records.end() ? std::string_view() : std::string_view(found->data);
    };
    DeclaredUnits units = unitsOfWkt(dataOf(wktRecordId)),
                  other = unitsOfGeoKeys(geoKeysOf(dataOf(geoKeysRecordId), dataOf(geoDoublesRecordId)));
    if (preferred == PreferredRecords::GeoTiff)
        std::swap(units, other);
    if (!units.horizontal) {
        units.areDegrees |= other.areDegrees;
        units.horizontal = other.horizontal;
    }
    if (!units.vertical)
        units.vertical = other.vertical;
    if (units.epsgCode == 0)
        units.epsgCode = other.epsgCode;
    return units;
}

int epsgCodeOf(const LasFrame& frame)
{
    return declaredUnits(frame.coordinateSystem, PreferredRecords::Wkt).epsgCode;
}

} // namespace rangeloom
