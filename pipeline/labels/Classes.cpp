#include "pipeline/labels/Classes.h"

#include "core/Colours.h"

#include <numeric>

namespace rangeloom {
namespace {

constexpr int labelCount = 1 << 16;

// Each group is a class, for which its first label stands. The first is ignored.
LabelMap mapOfGroups(const std::vector<std::vector<int>>& groups)
{
    LabelMap map{.ignoredClasses = {0}};
    for (int ofClass = 0; ofClass < std::ssize(groups); ++ofClass) {
        map.labelOfClass[ofClass] = groups[ofClass][0];
        for (const int label : groups[ofClass])
            map.classOfLabel[label] = ofClass;
    }
    return map;
}

// The 19 classes of SemanticKITTI's benchmark for single scans, in its order.
const LabelMap& benchmarkClasses()
{
    static const LabelMap map =
        mapOfGroups({{0, 1, 52, 99}, {10, 252}, {11},      {15},     {18, 258}, {20, 13, 16, 256, 257, 259},
                     {30, 254},      {31, 253}, {32, 255}, {40, 60}, {44},      {48},
                     {49},           {50},      {51},      {70},     {71},      {72},
                     {80},           {81}});
    return map;
}

// Those of SemanticKITTI-MOS, which `clean` writes.
LabelMap motionClasses(const std::set<int>& labels)
{
    std::vector<std::vector<int>> groups{{0, 1}, {9}, {251}};
    for (const int label : labels) {
        if (label > 1)
            groups[ClassScore{label}.moves() ? 2 : 1].push_back(label);
    }
    return mapOfGroups(groups);
}

std::map<int, int> labelsOfClasses(const LabelMap& map)
{
    std::map<int, int> labels = map.labelOfClass;
    for (const auto& [label, ofClass] : map.classOfLabel)
        labels.try_emplace(ofClass, label);
    return labels;
}

std::optional<int> firstMissing(const std::set<int>& values, const std::map<int, int>& keys)
{
    const auto found = std::ranges::find_if(values, [&](int value) { return !keys.contains(value); });
    return found == values.end() ? std::nullopt : std::optional(*found);
}

bool arePredictionsOfMotion(const Confusion& confusion)
{
    const std::set<int> predictions = confusion.predictions(), ofMotion{0, 9, 251};
    // In another data set, 9 is a class like any other.
    return std::ranges::includes(ofMotion, predictions) &&
           (predictions.contains(251) || (predictions.contains(9) && !confusion.labels().contains(9)));
}

bool areLabelsOfSemanticKitti(const std::set<int>& labels)
{
    const LabelMap& map = benchmarkClasses();
    return !labels.empty() && !firstMissing(labels, map.classOfLabel) &&
           *labels.rbegin() >= std::ssize(map.labelOfClass);
}

// A predicted value that SemanticKITTI's benchmark does not know, or one by which the predictions draw finer
// lines than it does. A few strays draw none.
std::optional<int> predictionBeyondBenchmark(const Confusion& confusion)
{
    constexpr double strayShare = 0.01; // of the points whose labels are finer
    const LabelMap& map = benchmarkClasses();
    const auto isFiner = [&](int label) { return map.labelOfClass.at(map.classOfLabel.at(label)) != label; };
    std::optional<int> finer;
    std::int64_t finerLabels = 0, finerPredictions = 0;
    for (const auto& [pair, count] : confusion.points) {
        const auto [label, predicted] = pair;
        finerLabels += isFiner(label) ? count : 0;
        if (predicted < std::ssize(map.labelOfClass) || predicted == noClass) // which may be a class number
            continue;
        if (!map.classOfLabel.contains(predicted))
            return predicted;
        if (isFiner(predicted)) {
            finer = predicted;
            finerPredictions += count;
        }
    }
    return double(finerPredictions) > strayShare * double(finerLabels) ? finer : std::nullopt;
}

} // namespace

Classes::Classes(std::optional<LabelMap> names)
    : m_names(std::move(names)), m_ofLabel(labelCount), m_isIgnored(labelCount)
{
    std::iota(m_ofLabel.begin(), m_ofLabel.end(), 0);
    m_ofPrediction = m_ofLabel;
    for (const std::uint16_t label : m_ofLabel)
        m_colours.push_back(classColour(label, m_names));
}

Classes Classes::ofLabels(const Confusion& confusion, const std::optional<LabelMap>& map)
{
    Classes classes(map);
    classes.score(confusion);
    return classes;
}

Classes Classes::compared(const Confusion& confusion, const std::optional<LabelMap>& map)
{
    Classes classes(map);
    classes.m_hasPredictions = true;
    classes.m_isIgnored[noClass] = true;
    const bool isOfSemanticKitti = areLabelsOfSemanticKitti(confusion.labels());
    const std::optional<int> beyond = isOfSemanticKitti ? predictionBeyondBenchmark(confusion) : std::nullopt;
    if (map && !map->onlyNamesLabels) {
        map->validate();
        classes.groupBy(*map, confusion, "the classes of the label map");
    } else if (arePredictionsOfMotion(confusion)) {
        classes.groupBy(motionClasses(confusion.labels()), confusion,
                        "static and moving, as in SemanticKITTI-MOS");
    } else if (isOfSemanticKitti && !beyond) {
        classes.groupBy(benchmarkClasses(), confusion, "the 19 classes of SemanticKITTI's benchmark");
    } else {
        classes.m_isIgnored[0] = true;
        classes.m_evaluation.classesReason = "each label but 0 as a class of its own";
        if (beyond)
            classes.m_evaluation.classesReason +=
                fmt::format(", as the predicted {} is no class of SemanticKITTI's benchmark", *beyond);
        classes.score(confusion);
    }
    return classes;
}

// A network gives class numbers, which are often saved before they are turned back into labels. Where the
// values could be either, the reading that agrees more is taken.
void Classes::groupBy(const LabelMap& map, const Confusion& confusion, const std::string& reason)
{
    constexpr double leastPercent = 50; // class numbers that are off by one agree far less
    if (const std::optional<int> label = firstMissing(confusion.labels(), map.classOfLabel))
        fail("the label {} is not in the label map", *label);
    const std::optional<int> noLabel = firstMissing(confusion.predictions(), map.classOfLabel);
    const auto accuracyAs = [&](Predicted predicted) {
        group(map, predicted);
        score(confusion);
        return m_evaluation.accuracy();
    };
    const double asLabels = noLabel ? 0 : accuracyAs(Predicted::Labels);
    if (!firstMissing(confusion.predictions(), labelsOfClasses(map))) {
        if (const double asNumbers = accuracyAs(Predicted::ClassNumbers);
            asNumbers >= leastPercent && asNumbers > asLabels) {
            m_evaluation.classesReason = reason + "; the predictions are class numbers, not labels";
            return;
        }
    }
    if (noLabel)
        fail("the predictions hold {}, which is no label among {}, and they do not fit as class numbers "
             "either; "
             "ExportOptions::labelMap names a YAML with the network's own classes",
             *noLabel, reason);
    accuracyAs(Predicted::Labels);
    m_evaluation.classesReason = reason;
}

void Classes::group(const LabelMap& map, Predicted predicted)
{
    const std::map<int, int> labels = labelsOfClasses(map);
    for (const auto& [label, ofClass] : map.classOfLabel)
        m_ofLabel[label] = std::uint16_t(labels.at(ofClass));
    m_ofPrediction = m_ofLabel;
    for (const auto& [ofClass, label] : labels) {
        m_isIgnored[label] = ofClass < 0 || map.ignoredClasses.contains(ofClass);
        if (predicted == Predicted::ClassNumbers && ofClass >= 0)
            m_ofPrediction[ofClass] = std::uint16_t(label);
    }
}

// As in SemanticKITTI's own evaluation, a point whose true class is ignored counts for nothing, and one that
// is predicted as an ignored class is missed.
void Classes::score(const Confusion& confusion)
{
    std::map<int, ClassIou> found;
    m_evaluation.ignoredPoints = 0;
    for (const auto& [pair, count] : confusion.points) {
        const int truth = m_ofLabel[pair.first], predicted = m_ofPrediction[pair.second];
        found[truth].points += count;
        if (isIgnored(truth)) {
            m_evaluation.ignoredPoints += count;
        } else {
            found[predicted].predicted += count;
            found[truth].right += truth == predicted ? count : 0;
        }
    }
    m_evaluation.scans = confusion.scans;
    m_evaluation.classes.clear();
    m_ignored.clear();
    for (auto& [label, each] : found) {
        each.label = label;
        each.name = name(label);
        (isIgnored(label) ? m_ignored : m_evaluation.classes).push_back(each);
    }
}

std::string Classes::name(int ofClass) const
{
    return className(ofClass, m_names);
}

} // namespace rangeloom
