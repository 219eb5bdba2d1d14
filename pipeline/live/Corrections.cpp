#include "pipeline/live/Corrections.h"

#include "pipeline/live/MapPoints.h"

namespace rangeloom {

std::shared_ptr<const CleanedMap> cleanDocument(const LiveRequest& request, const CleanThresholds& thresholds,
                                                const Progress& progress)
{
    const ScanSource scans = request.editedSequence();
    const MergedMap& map = request.document->map;
    CleanResult result = cleanScans(scans, {thresholds, {}, request.backend}, map.stride, progress);
    const SharedArray<std::uint32_t> words(PointBits::wordsFor(map.cloud.size), 0);
    for (std::int64_t scan = 0; scan < std::ssize(map.starts); ++scan) {
        const PointRange points = map.pointsOf(scan);
        if (result.evidence[scan].size() != points.count)
            fail("the scan {} has changed since it was opened", scans.scanNames[scan]);
        for (std::int64_t i = 0, index = points.first; i < points.count; ++i, ++index)
            words[index / 32] |= std::uint32_t(result.label(scan, i * map.stride) == PointLabel::Moving)
                                 << index % 32;
    }
    return std::make_shared<CleanedMap>(CleanedMap{std::move(result), PointBits(words), request.edits.poses});
}

PointBits removedPoints(const CleanedMap& cleaned, const Corrections& corrections)
{
    return cleaned.removed.without(corrections.asStatic) | corrections.asMoving;
}

bool isRemoved(const CleanedMap& cleaned, const Corrections& corrections, std::int64_t index)
{
    return corrections.asMoving.has(index) ||
           (cleaned.removed.has(index) && !corrections.asStatic.has(index));
}

CleanResult correctedResult(const LiveRequest& request, const CleanedMap& cleaned, const Progress& progress)
{
    const Corrections& corrections = request.edits.corrections;
    const ScanSource& scans = *request.document->sequence;
    CleanResult result = cleaned.result;
    for (std::int64_t scan = 0; scan < scans.size(); ++scan) {
        progress.step("Correcting", double(scan), double(scans.size()));
        const SharedArray<std::uint8_t> decided = result.partition.parts[scan];
        const PointBits asStatic = pointsOfScan(*request.document, corrections.asStatic, scan, decided);
        const PointBits asMoving = pointsOfScan(*request.document, corrections.asMoving, scan, decided);
        if (asStatic.empty() && asMoving.empty())
            continue;
        const SharedArray<std::uint8_t> labels(decided.size());
        for (std::int64_t i = 0; i < labels.size(); ++i) {
            const bool isMarked =
                (asStatic.has(i) || asMoving.has(i)) && PointLabel(decided[i]) != PointLabel::Invalid;
            labels[i] = isMarked ? std::uint8_t(asMoving.has(i) ? PointLabel::Moving : PointLabel::Static)
                                 : decided[i];
        }
        result.partition.parts[scan] = labels;
    }
    result.summary.staticPoints = result.partition.count(std::uint8_t(PointLabel::Static));
    result.summary.movingPoints = result.partition.count(std::uint8_t(PointLabel::Moving));
    return result;
}

} // namespace rangeloom
