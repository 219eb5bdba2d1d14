// How the window shows labels and predictions: the colour of each point, and the points of hidden classes.
#pragma once

#include "core/PointBits.h"
#include "pipeline/labels/Classes.h"

namespace rangeloom {

// Where the two differ. The channels "label" and "prediction" show each alone.
constexpr const char* errorsChannel = "errors";

struct KeyEntry {
    std::string name;
    std::uint32_t colour;

    bool operator==(const KeyEntry&) const = default;
};

struct ClassColours {
    SharedArray<std::uint32_t> ofPoints;
    std::vector<KeyEntry> key = {}; // of the errors
};

// Unset for any other channel than those three, or if the cloud lacks their fields. The errors are those of
// `examinedClass`, or else of all.
std::optional<ClassColours> classColoursOf(const Classes& classes, const std::vector<Field>& fields,
                                           const std::string& channel, std::optional<int> examinedClass);

// A point goes by the class that `channel` colours it by, and by its label under any other. Among the errors,
// it stays as long as one of its two classes does.
PointBits pointsOfClasses(const Classes& classes, const std::vector<Field>& fields,
                          const std::string& channel, const std::set<int>& wanted);

// "label car, prediction truck"; empty if the cloud has no labels.
std::string classesOfPoint(const Classes& classes, const std::vector<Field>& fields, std::int64_t index);

} // namespace rangeloom
