// SemanticKITTI's YAML, of which the maps between labels and classes, the names and the colours are read.
#include "core/Limits.h"
#include "core/Text.h"
#include "io/files/InputFile.h"
#include "rangeloom/Labels.h"

#include <yaml-cpp/yaml.h>

namespace rangeloom {
namespace {

int wholeNumberOf(const YAML::Node& node, const char* section)
{
    const std::optional<int> number = node.IsScalar() ? parseNumber<int>(node.Scalar()) : std::nullopt;
    if (!number)
        fail("line {}: {} must hold whole numbers", node.Mark().line + 1, section);
    return *number;
}

// The entries of a section, which may be missing.
template <class Take>
void forEachEntry(const YAML::Node& file, const char* section, const Take& take)
{
    const YAML::Node entries = file[section];
    if (!entries || entries.IsNull())
        return;
    if (!entries.IsMap())
        fail("line {}: {} must have a line for each number, as in '10: 1'", entries.Mark().line + 1, section);
    for (const auto& entry : entries)
        take(wholeNumberOf(entry.first, section), entry.second);
}

std::map<int, int> pairsOf(const YAML::Node& file, const char* section)
{
    std::map<int, int> pairs;
    forEachEntry(file, section, [&](int key, const YAML::Node& node) {
        const int value = wholeNumberOf(node, section);
        if (pairs.try_emplace(key, value).first->second != value)
            fail("line {}: {} gives {} two values", node.Mark().line + 1, section, key);
    });
    return pairs;
}

// Other data sets fill these two sections in their own ways, so an entry of another shape is passed over.
template <class Take>
void forEachLabel(const YAML::Node& file, const char* section, const Take& take)
{
    const YAML::Node entries = file[section];
    for (size_t label = 0; entries && entries.IsSequence() && label < entries.size(); ++label)
        take(int(label), entries[label]);
    if (!entries || !entries.IsMap())
        return;
    for (const auto& entry : entries) {
        if (const std::optional<int> label = parseNumber<int>(entry.first.Scalar()); label && *label >= 0)
            take(*label, entry.second);
    }
}

// [blue, green, red], or "#rrggbb"
std::optional<std::uint32_t> colourOfNode(const YAML::Node& node)
{
    if (const std::string& text = node.Scalar();
        text.size() == 7 && text[0] == '#' &&
        text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos)
        return std::stoul(text.substr(1), nullptr, 16);
    if (!node.IsSequence() || node.size() < 3)
        return std::nullopt;
    std::uint32_t colour = 0;
    for (int i = 0; i < 3; ++i) {
        const std::optional<std::uint8_t> level = parseNumber<std::uint8_t>(node[i].Scalar());
        if (!level)
            return std::nullopt;
        colour |= std::uint32_t(*level) << 8 * i;
    }
    return colour;
}

void readNamesAndColours(const YAML::Node& file, LabelMap& map)
{
    forEachLabel(file, "labels", [&](int label, const YAML::Node& node) {
        if (node.IsScalar())
            map.names[label] = checkedName(node.Scalar());
    });
    forEachLabel(file, "color_map", [&](int label, const YAML::Node& node) {
        if (const std::optional<std::uint32_t> colour = colourOfNode(node))
            map.colours[label] = *colour;
    });
}

void makeEachLabelAClass(LabelMap& map)
{
    for (const auto& [label, name] : map.names)
        map.classOfLabel[label] = label;
    for (const auto& [label, colour] : map.colours)
        map.classOfLabel[label] = label;
}

LabelMap parseLabelMap(const std::string& text)
try {
    const YAML::Node file = YAML::Load(text);
    constexpr const char* lacksAll =
        "it has no learning_map, no labels as in '10: car', and no color_map as in '10: [245, 150, 100]', "
        "with whole numbers to 255 for blue, green and red";
    if (!file.IsMap())
        fail(lacksAll);
    LabelMap map{pairsOf(file, "learning_map"), pairsOf(file, "learning_map_inv")};
    readNamesAndColours(file, map);
    if (!file["learning_map"]) {
        makeEachLabelAClass(map);
        map.onlyNamesLabels = true;
        if (map.classOfLabel.empty())
            fail(lacksAll);
    }
    forEachEntry(file, "learning_ignore", [&](int ofClass, const YAML::Node& node) {
        if (node.Scalar() == "1" || (node.Scalar() != "0" && node.as<bool>()))
            map.ignoredClasses.insert(ofClass);
    });
    map.validate();
    return map;
} catch (const YAML::Exception& error) {
    fail("its YAML is wrong: line {}: {}", error.mark.line + 1, printable(error.msg));
} catch (const UsageError& error) { // the values are the file's
    throw DataError(error.what());
}

} // namespace

LabelMap LabelMap::load(const Path& path)
{
    return withFile(path, [&] { return parseLabelMap(withLineFeeds(readText(path, limits::headerBytes))); });
}

} // namespace rangeloom
