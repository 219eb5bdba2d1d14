#include "pipeline/live/Document.h"

#include "core/NoteList.h"
#include "core/Stopwatch.h"
#include "pipeline/poses/PoseVerdict.h"

namespace rangeloom {
namespace {

std::string shortNameOf(const ScanSource& source)
{
    const Path path = Path(source.name).lexically_normal();
    return (path.has_filename() ? path : path.parent_path()).filename();
}

} // namespace

std::string Document::description() const
{
    if (!sequence)
        return map.cloud.format;
    std::vector<std::string> parts = sequence->notes;
    if (sequence->isRecorded())
        parts.insert(parts.begin(), sequence->stored->topic);
    return joined(parts, "; ");
}

DocumentPtr sceneDocument(const SceneSpec& scene)
{
    return std::make_shared<Document>(
        Document{fmt::format("generated {}", settings::scene.nameOf(scene.scene)), scene});
}

DocumentPtr cloudDocument(const ScanSource& file, const Progress& progress)
{
    const Stopwatch watch;
    Document document{shortNameOf(file), {}, {file.read(0, Labels::Read, progress)}};
    document.notes = document.map.cloud.notes;
    append(document.notes, file.notes);
    document.inputs = file.inputs;
    document.loadMs = watch.ms();
    return std::make_shared<Document>(std::move(document));
}

DocumentPtr sequenceDocument(const ScanSource& sequence, const Path& mapFile, const Progress& progress)
{
    constexpr std::int64_t mostMapPoints = 100'000'000;
    constexpr std::int64_t bytesPerMapPoint =
        100; // with its fields, its copies while joining, and a cleaning
    const Stopwatch watch;
    Document document{shortNameOf(sequence)};
    document.inputs = sequence.inputs;
    document.notes = poseWarnings(sequence, progress);
    if (sequence.stored) // such as that it was cut short
        append(document.notes, sequence.stored->notes);
    document.fitter = std::make_shared<SequenceFitter>(sequence);
    document.fitter->fit({}, progress); // measures now, in the background and with progress
    if (!mapFile.empty()) {
        sequence.requirePoses();
        document.map.cloud = readCloud(mapFile, {}, progress).data();
        document.name += " against " + mapFile.filename().string();
        document.inputs.push_back(mapFile);
    } else if (sequence.poses.empty()) {
        document.notes.push_back("no poses were found, so the scans play one by one" +
                                 (sequence.whyNoPoses.empty() ? "" : ": " + sequence.whyNoPoses));
    } else {
        document.map =
            buildMap(sequence, MapFields::All,
                     std::min(mostMapPoints, hostMemory().freeBytes / bytesPerMapPoint + 1), progress);
        append(document.notes, document.map.notes);
        if (document.map.stride > 1)
            document.notes.push_back(
                fmt::format("the map on screen holds one point in {}; cleaning and saving use them all",
                            document.map.stride));
    }
    document.sequence = std::make_shared<ScanSource>(sequence);
    document.loadMs = watch.ms();
    return std::make_shared<Document>(std::move(document));
}

std::shared_ptr<const CleanedMap> cleanDocument(const Document& document, const ScanSource& scans,
                                                const CleanThresholds& thresholds, BackendChoice backend,
                                                const Progress& progress)
{
    const MergedMap& map = document.map;
    CleanedMap cleaned{cleanScans(scans, {thresholds, {}, backend}, map.stride, progress),
                       SharedArray<std::uint8_t>(map.cloud.size, 0)};
    for (std::int64_t scan = 0; scan < std::ssize(map.starts); ++scan) {
        const std::int64_t count = map.pointsOf(scan).count;
        if (cleaned.result.evidence[scan].size() != count)
            fail("the scan {} has changed since it was opened", document.sequence->scanNames[scan]);
        for (std::int64_t i = 0; i < count; ++i)
            cleaned.removed[map.starts[scan] + i] =
                cleaned.result.label(scan, i * map.stride) == PointLabel::Moving;
    }
    return std::make_shared<CleanedMap>(std::move(cleaned));
}

} // namespace rangeloom
