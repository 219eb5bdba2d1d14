#include "pipeline/labels/Confusion.h"

#include "core/Colours.h"
#include "core/Parallel.h"
#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"

#include <unordered_map>

namespace rangeloom {
namespace {

using LabelList = SharedArray<std::uint16_t>;

Confusion confusionOfScan(const LabelList& labels, const LabelList& predictions)
{
    std::unordered_map<std::uint32_t, std::int64_t> pairs;
    const auto pairAt = [&](std::int64_t i) { return std::uint32_t(labels[i]) << 16 | predictions[i]; };
    for (std::int64_t first = 0, end = 0; first < labels.size(); first = end) { // a run of one pair
        while (end < labels.size() && pairAt(end) == pairAt(first))
            ++end;
        pairs[pairAt(first)] += end - first;
    }
    Confusion confusion{.scans = 1};
    for (const auto& [pair, count] : pairs)
        confusion.points[{pair >> 16, pair & 0xFFFF}] = count;
    return confusion;
}

Confusion confusionWithFile(const LabelList& labels, const Path& predictions)
{
    if (!isThere(predictions))
        throw FileError(
            predictions,
            "there are no predictions for this scan; Sequence::frames takes only some of the scans");
    const LabelList predicted = readClasses(predictions);
    if (predicted.size() != labels.size())
        throw FileError(predictions, fmt::format("it has {} predictions, and its scan has {} labels",
                                                 countText(predicted.size()), countText(labels.size())));
    return confusionOfScan(labels, predicted);
}

Confusion summed(std::int64_t scans, const Progress& progress,
                 const std::function<Confusion(std::int64_t)>& ofScan)
{
    constexpr size_t mostPairs = 1 << 20; // of a thousand classes
    Confusion total;
    forEachPrepared(scans, ofScan, [&](std::int64_t i, const Confusion& own) {
        progress.step("Counting the classes", double(i), double(scans));
        total.scans += own.scans;
        for (const auto& [pair, count] : own.points)
            total.points[pair] += count;
        if (total.points.size() > mostPairs)
            fail("labels and predictions meet in over {} ways, so they cannot be classes",
                 countText(mostPairs));
    });
    return total;
}

// A file of labels is quicker read than its scan.
std::optional<LabelList> labelsOfScan(const ScanSource& scans, std::int64_t index)
{
    if (const std::optional<Path> file = scans.labelsOf(index))
        return readClasses(*file);
    const PointCloud scan = scans.read(index, Labels::Skip);
    const Field* labels = classLabelsOf(scan.fields);
    return labels ? std::optional(labelsIn(*labels)) : std::nullopt;
}

bool isLabelFile(const Path& path)
{
    return extensionOf(path) == ".label";
}

} // namespace

std::set<int> Confusion::labels() const
{
    std::set<int> found;
    for (const auto& [pair, count] : points)
        found.insert(pair.first);
    return found;
}

std::set<int> Confusion::predictions() const
{
    std::set<int> found;
    for (const auto& [pair, count] : points)
        found.insert(pair.second);
    found.erase(noClass);
    return found;
}

const Field* classLabelsOf(const std::vector<Field>& fields)
{
    const Field* labels = findField(fields, "label");
    return labels && isClassLabel(*labels) ? labels : nullptr;
}

Confusion confusionOf(const ScanSource& scans, const Progress& progress)
{
    return summed(scans.size(), progress, [&](std::int64_t i) {
        const std::optional<LabelList> labels = labelsOfScan(scans, i);
        if (!labels)
            throw FileError(scans.pathOf(i),
                            "it has no labels to compare predictions with; ReadOptions::labels names them");
        return confusionWithFile(*labels, scans.predictionsOf(i));
    });
}

Confusion confusionOf(const Path& labels, const Path& predictions, const Progress& progress)
{
    const std::vector<Path> files =
        isFolder(labels) ? filesInOrder(labels, isLabelFile) : std::vector{labels};
    if (files.empty())
        throw FileError(labels, "it holds no .label file");
    const Path found = findPredictions(predictions, std::ssize(files));
    return summed(std::ssize(files), progress, [&](std::int64_t i) {
        const Path own = isFolder(found) ? found / files[i].filename() : found;
        if (!isThere(own))
            throw FileError(own, "there are no predictions for the labels of this name");
        return confusionWithFile(readClasses(files[i]), own);
    });
}

Confusion labelCountsOf(const ScanSource& scans, const Progress& progress)
{
    constexpr std::int64_t sampledScans = 32;
    return summed(scans.size(), progress, [&](std::int64_t i) {
        try {
            const bool isCounted = i % (scans.size() / sampledScans + 1) == 0 || scans.labelsOf(i);
            const std::optional<LabelList> labels = isCounted ? labelsOfScan(scans, i) : std::nullopt;
            return labels ? confusionOfScan(*labels, *labels) : Confusion();
        } catch (const FileError&) { // it is reported when that scan is shown
            return Confusion();
        }
    });
}

Confusion labelCountsOf(const Field& labels)
{
    const LabelList list = labelsIn(labels);
    return confusionOfScan(list, list);
}

bool holdsOnlyLabels(const Path& path)
{
    return isFolder(path) ? !filesInOrder(path, isLabelFile).empty() && cloudsIn(path).empty()
                          : isLabelFile(path);
}

} // namespace rangeloom
