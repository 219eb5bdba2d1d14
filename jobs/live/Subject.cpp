#include "jobs/live/Subject.h"

#include "core/Stopwatch.h"
#include "jobs/sequence/Comparison.h"

namespace rl {

SubjectPtr sceneSubject(const SceneSpec& scene)
{
    return std::make_shared<Subject>(
        Subject{fmt::format("generated {}", settings::scene.nameOf(scene.scene)), scene});
}

SubjectPtr fileSubject(const Path& path, const ReadOptions& options, const Progress& progress)
{
    const Stopwatch watch;
    Subject subject{path.filename(), {}, {readCloud(path, options, progress)}};
    subject.notes = subject.map.cloud.notes;
    subject.inputs = {path};
    subject.loadMs = watch.ms();
    return std::make_shared<Subject>(std::move(subject));
}

SubjectPtr sequenceSubject(Sequence sequence, const Path& mapFile, const Progress& progress)
{
    constexpr std::int64_t mostMapPoints = 100'000'000;
    const Stopwatch watch;
    const Path folder = Path(sequence.name).lexically_normal();
    Subject subject{(folder.has_filename() ? folder : folder.parent_path()).filename()};
    subject.inputs = sequence.inputs;
    const SharedModel shared = fitSequenceModel(sequence, {}, progress);
    subject.scanModel = shared.model;
    subject.scanRowsReason = shared.rowsReason;
    if (!mapFile.empty()) {
        sequence.requirePoses();
        subject.map.cloud = readCloud(mapFile, {}, progress);
        subject.name += " against " + mapFile.filename().string();
        subject.inputs.push_back(mapFile);
    } else if (sequence.poses.empty()) {
        subject.notes.emplace_back("no poses were found, so the scans play one by one");
    } else {
        subject.map =
            buildMap(sequence, true, std::min(mostMapPoints, hostMemory().freeBytes / 100 + 1), progress);
        if (subject.map.stride > 1)
            subject.notes.push_back(
                fmt::format("the map on screen holds one point in {}; cleaning and saving use them all",
                            subject.map.stride));
    }
    subject.sequence = std::make_shared<Sequence>(std::move(sequence));
    subject.loadMs = watch.ms();
    return std::make_shared<Subject>(std::move(subject));
}

std::shared_ptr<const CleanedMap> cleanSubject(const Subject& subject, const CleanThresholds& thresholds,
                                               BackendChoice backend, const Progress& progress)
{
    const Map& map = subject.map;
    CleanedMap result{cleanSequence(*subject.sequence, {thresholds, {}, map.stride},
                                    *chooseBackend(backend).backend, progress),
                      Buffer<std::uint8_t>(map.cloud.size, 0)};
    for (size_t scan = 0; scan < map.starts.size(); ++scan) {
        const Buffer<std::uint8_t>& parts = result.cleaning.partition.parts[scan];
        const std::int64_t count =
            (scan + 1 < map.starts.size() ? map.starts[scan + 1] : map.cloud.size) - map.starts[scan];
        if (result.cleaning.evidence[scan].size() != count)
            fail("the scan {} has changed since it was opened", subject.sequence->scanNames[scan]);
        for (std::int64_t i = 0; i < count; ++i)
            result.removed[map.starts[scan] + i] = parts[i * map.stride] == Cleaning::movingPart;
    }
    result.removedCount = result.cleaning.partition.count(Cleaning::movingPart);
    return std::make_shared<CleanedMap>(std::move(result));
}

} // namespace rl
