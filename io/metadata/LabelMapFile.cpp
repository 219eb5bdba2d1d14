// SemanticKITTI's YAML, of which only the three maps between labels and classes are read.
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

LabelMap parseLabelMap(const std::string& text)
try {
    const YAML::Node file = YAML::Load(text);
    if (!file.IsMap() || !file["learning_map"])
        fail("it has no learning_map, from labels to classes, as SemanticKITTI's YAML has");
    LabelMap map{pairsOf(file, "learning_map"), pairsOf(file, "learning_map_inv")};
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
