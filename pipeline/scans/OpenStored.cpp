#include "pipeline/scans/OpenStored.h"

#include "core/Portable.h"
#include "io/clouds/CloudFile.h"
#include "io/files/Folder.h"
#include "io/recordings/RecordedClouds.h"
#include "pipeline/poses/SettlePoses.h"
#include "pipeline/poses/SettleRecordedPoses.h"
#include "pipeline/scans/ScanFolder.h"

namespace rangeloom {
namespace {

ScanSource sourceOfStored(const StoredScans& stored, const ScanOptions& options)
{
    ScanSource source{.name = stored.path, .notes = stored.notes};
    source.stored = std::make_shared<const StoredScans>(stored);
    source.inputs = stored.files;
    source.identity = checksumOfText(stored.topic);
    for (const Path& file : stored.files)
        source.identity = hashBits(source.identity, fingerprintOf(file));
    const bool isNamedByFile = stored.count == 1 && !stored.stampNs;
    for (std::int64_t number = 0; number < stored.count; ++number) {
        source.numbers.push_back(number);
        source.scanNames.push_back(isNamedByFile ? stored.path.stem().string() : numberedName(number));
    }
    source.readFromStored();
    source.takeOptions(options);
    return source;
}

void takePoseFile(ScanSource& source, const ScanOptions& options, const Progress& progress)
{
    ScanKeys keys{source.size(), {source.numbers.begin(), source.numbers.end()}};
    for (const std::int64_t stampNs : source.allStampsNs(progress))
        keys.stamps.push_back(secondsOfStamp(stampNs));
    source.timesS = keys.stamps;
    settlePoses(source, pairScans(source, keys, options.poses), options, progress);
}

ScanSource sourceOfRecording(const RecordingPtr& recording, const ScanOptions& options,
                             const Progress& progress)
{
    const Channel& clouds = cloudTopicOf(*recording, options.reading.topic);
    ScanSource source = sourceOfStored(recordedClouds(recording, clouds), options);
    const std::vector<const Channel*> named = recording->topicsWith(isPoseKind, options.poses.string());
    if (!options.poses.empty() && named.empty()) {
        if (const auto all = recording->topicsWith(isPoseKind); !isThere(options.poses))
            throw FileError(options.poses,
                            fmt::format("it is neither a file, nor a topic of poses in {}, which has {}",
                                        recording->path().string(), all.empty() ? "none" : namesText(all)));
        if (isRecording(options.poses))
            fail<UsageError>("ScanOptions::poses takes a topic or a pose file; to use another recording's "
                             "poses, open the two as one, by naming both or their folder");
        takePoseFile(source, options, progress);
    } else if (options.findPoses || options.deskew || !options.poses.empty()) {
        if (options.poseFrame != PoseFrame::Auto)
            fail<UsageError>(
                "ScanOptions::poseFrame is for a pose file; a recording's own poses name their frames");
        settleRecordedPoses(source, *recording, clouds, options.poses.empty() ? nullptr : named[0], options,
                            progress);
    }
    if (source.poses.empty() && source.size() == 1)
        source.poses = {source.extrinsic};
    return source;
}

ScanSource sourceOfSurvey(const StoredScans& stored, const ScanOptions& options, const Progress& progress)
{
    ScanSource source = sourceOfStored(stored, options);
    if (options.poses.empty())
        takeSurveyPoses(source, stored.poses, options);
    else
        takePoseFile(source, options, progress);
    return source;
}

} // namespace

void takeSurveyPoses(ScanSource& source, const std::vector<Pose>& poses, const ScanOptions& options)
{
    if (options.extrinsic || options.poseFrame != PoseFrame::Auto)
        fail<UsageError>("{} has its scanner's own poses; ScanOptions::extrinsic and ScanOptions::poseFrame "
                         "go with ScanOptions::poses",
                         source.name);
    source.poses = poses;
    source.trajectory = std::make_shared<Trajectory>(poses);
    source.trustsPoses = true;
    if (source.size() > 1)
        source.notes.emplace_back(std::ranges::count(poses, Pose()) == source.size()
                                      ? "the scans have no poses, so they are taken to share one frame"
                                      : "poses from the survey, as its scans were registered");
}

bool isRecording(const Path& path)
{
    if (!isFolder(path))
        return isRecordingFile(path);
    const auto isOfRecording = [](const std::string& name) {
        return isRecordingFile(name) && !name.ends_with(".yaml");
    };
    // A map that was saved beside a recording must not hide it.
    return !entriesOf(path, isOfRecording).empty() &&
           (isFile(path / "metadata.yaml") || findScans(path, {}).files.size() < 2);
}

bool holdsScans(const Path& path)
{
    const CloudFormat* format = findCloudFormat(path);
    return isRecording(path) || (format && format->openScans && !isFolder(path));
}

std::optional<ScanSource> openStoredScans(const std::vector<Path>& paths, const ScanOptions& options,
                                          const Progress& progress)
{
    const auto recordings = size_t(std::ranges::count_if(paths, isRecording));
    if (recordings == paths.size())
        return sourceOfRecording(std::make_shared<Recording>(paths, progress), options, progress);
    if (recordings > 0)
        fail<UsageError>("a recording is a sequence of its own, and does not go with other scans");
    const std::optional<StoredScans> survey =
        paths.size() == 1 && holdsScans(paths[0]) ? openSurveyScans(paths[0], progress) : std::nullopt;
    return survey ? std::optional(sourceOfSurvey(*survey, options, progress)) : std::nullopt;
}

Sequence openRecordedScans(const RecordingPtr& recording, const ScanOptions& options,
                           const Progress& progress)
{
    checkScanOptions(options);
    return finishOpening(sourceOfRecording(recording, options, progress), options, progress);
}

ScanSource openRecordedFrame(const RecordingPtr& recording, const ReadOptions& options)
{
    const ScanSource all = sourceOfRecording(recording, {.reading = options, .findPoses = false}, {});
    if (!options.frame && all.size() > 1)
        fail<UsageError>(
            "{}: it has {} frames; take one with ReadOptions::frame, or all with rangeloom::openScans",
            all.name, countText(all.size()));
    all.checkIndex(options.frame.value_or(0));
    return all.frames(options.frame.value_or(0), options.frame.value_or(0) + 1);
}

std::vector<RecordedTopic> listTopics(const Path& path, const Progress& progress)
{
    return Recording({path}, progress).listing();
}

} // namespace rangeloom
