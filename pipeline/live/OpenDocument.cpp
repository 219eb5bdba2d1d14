#include "pipeline/live/OpenDocument.h"

#include "io/files/Folder.h"
#include "pipeline/scans/OpenStored.h"

namespace rangeloom {
namespace {

bool needsSequence(const Source& source)
{
    return source.drive || !source.map.empty() || source.options.carrier;
}

ScanSource scansOf(const Source& source, const RecordingPtr& recording, const Progress& progress)
{
    const Sequence scans = source.drive ? Sequence(simulateDrive(*source.drive))
                           : recording  ? openRecordedScans(recording, source.options, progress)
                                        : openScans(source.path, source.options, progress);
    return source.drive && source.options.carrier ? scans.source().withoutCarrier(*source.options.carrier)
                                                  : scans.source();
}

} // namespace

std::vector<RecordedTopic> Source::topicsWith(bool RecordedTopic::*holds) const
{
    std::vector<RecordedTopic> found = topics;
    std::erase_if(found, [&](const RecordedTopic& topic) { return !(topic.*holds) || topic.messages == 0; });
    return found;
}

DocumentPtr openDocument(const Source& source, const RecordingPtr& recording, const Progress& progress)
{
    const std::optional<LabelMap> labelMap =
        source.labelMap.empty() ? std::nullopt : std::optional(LabelMap::load(source.labelMap));
    const auto withClasses = [&](const ScanSource& scans) {
        ScanSource all = source.predictions.empty() ? scans : scans.withPredictions(source.predictions);
        if (labelMap)
            all.inputs.push_back(source.labelMap);
        return all;
    };
    const bool mayBeSequence = isFolder(source.path) || (holdsScans(source.path) && !source.joinsScans);
    if (!recording && !needsSequence(source) && !mayBeSequence)
        return cloudDocument(withClasses(openScan(source.path, source.options.reading)), labelMap, progress);
    const ScanSource scans = scansOf(source, recording, progress);
    if (scans.stored && scans.stored->count == 1 &&
        !needsSequence(source)) // a survey's scan goes where its pose is
        return cloudDocument(
            withClasses(scans.isRecorded() ? scans : openScan(source.path, source.options.reading)), labelMap,
            progress);
    return sequenceDocument(
        withClasses(source.frames ? scans.numberedFrames(source.frames->first, source.frames->second)
                                  : scans),
        source.map, labelMap, progress);
}

DocumentPtr firstFrameOf(const Source& source, const RecordingPtr& recording, const Progress& progress)
try {
    ReadOptions reading = source.options.reading;
    reading.frame = source.frames ? source.frames->first : 0;
    const ScanSource frame = openRecordedFrame(recording, reading);
    return frame.whole().size() > 1 ? cloudDocument(frame, {}, progress) : nullptr;
} catch (const FileError&) {
    return nullptr;
}

} // namespace rangeloom
