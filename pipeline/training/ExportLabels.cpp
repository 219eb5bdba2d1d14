// The whole job of turning a folder of predicted images into .label files.
#include "core/NoteList.h"
#include "core/Parallel.h"
#include "io/clouds/Labels.h"
#include "io/files/Folder.h"
#include "io/files/FolderLock.h"
#include "io/files/OutputFile.h"
#include "io/images/Predictions.h"
#include "io/metadata/ExportRecord.h"
#include "io/metadata/Metadata.h"
#include "pipeline/image/CloudProjector.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/training/Voter.h"
#include "rangeloom/Dataset.h"

namespace rangeloom {
namespace {

// A file of this name marks a folder whose labels were predicted, and may be replaced.
constexpr const char* predictedMark = ".rangeloom-predicted";

struct PredictedScan {
    std::int64_t scan;
    Path image;
};

std::vector<PredictedScan> pairPredictions(const ScanSource& scans, const Path& folder,
                                           std::vector<std::string>& notes)
{
    if (!isFolder(folder))
        throw FileError(folder, "it is not a folder of predicted images");
    std::map<std::string, Path> images;
    for (const Path& image : entriesOf(
             folder, [](const std::string& name) { return isPredictionFile(name) && name[0] != '.'; })) {
        if (const auto [known, isNew] = images.try_emplace(image.stem(), image); !isNew)
            throw FileError(image, fmt::format("{} is of the same scan; keep one of them",
                                               known->second.filename().string()));
    }
    std::vector<PredictedScan> pairs;
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        if (const auto found = images.find(scans.scanNames[i]); found != images.end())
            pairs.push_back({i, found->second});
    }
    if (pairs.empty())
        throw FileError(
            folder, fmt::format("it holds no image that is named after a scan, such as {0}.npy or {0}.png",
                                scans.scanNames[0]));
    if (std::ssize(pairs) < scans.size())
        notes.push_back(fmt::format("no prediction, and so no labels, for {}",
                                    counted(scans.size() - std::ssize(pairs), "scan")));
    for (const std::string& name : scans.whole().scanNames)
        images.erase(name);
    if (!images.empty())
        notes.push_back(fmt::format("no scan for {}, such as {}", counted(std::ssize(images), "prediction"),
                                    images.begin()->second.filename().string()));
    return pairs;
}

void checkLabelFolder(const ScanSource& scans, const Path& folder)
{
    std::set<Path> scanFolders;
    for (const Path& file : scans.files)
        scanFolders.insert(std::filesystem::absolute(file).parent_path());
    for (const Path& beside : scanFolders) {
        if (isSamePlace(folder, beside) || isSamePlace(folder, (beside / ".." / "labels").lexically_normal()))
            throw FileError(folder, "labels written there would be read as the scans' true ones from then "
                                    "on; choose another folder");
    }
    const auto earlier = entriesOf(folder, [](const std::string& name) { return name.ends_with(".label"); });
    if (!earlier.empty() && !isFile(folder / predictedMark))
        throw FileError(earlier[0],
                        "it was not written from predictions, and could be replaced; choose another folder");
}

// The scans must get the pixels that the network saw, of which a sensor.json among its predictions tells.
FittedSensor settleSensor(const ScanSource& scans, const Path& stored, ImageOptions& options,
                          const Progress& progress)
{
    if (!isFile(stored))
        return SequenceFitter(scans).fit(options, progress);
    const SensorFile file = readSensor(stored);
    const auto requireAgain = [&](const char* key, bool isGiven, const char* option) {
        if (ExportSettings(file.exportSettings).has(key) && !isGiven)
            throw FileError(stored,
                            fmt::format("its images were made with {}, so give that here too", option));
    };
    requireAgain("pose", options.pose.has_value(), "ImageOptions::pose");
    requireAgain("deskew", scans.deskews, "ScanOptions::deskew");
    requireAgain("carrier", scans.carrier.has_value(), "ScanOptions::carrier");
    if (options == ImageOptions{.pose = options.pose})
        options.sensor = SensorModel::load(stored);
    FittedSensor sensor = SequenceFitter(scans).fit(options, progress);
    if (toJson(SensorFile{sensor.model}) != toJson(SensorFile{file.model}))
        throw FileError(
            stored, "the options give another sensor model than this; leave them out, or remove the file");
    return sensor;
}

SharedArray<std::uint32_t> storedLabels(const SharedArray<std::int64_t>& labels)
{
    SharedArray<std::uint32_t> stored(labels.size());
    for (std::int64_t i = 0; i < labels.size(); ++i) {
        if (labels[i] < 0 || labels[i] > UINT32_MAX)
            fail("it holds the class {}, which a .label file cannot", labels[i]);
        stored[i] = std::uint32_t(labels[i]);
    }
    return stored;
}

// The labels of one scan at a time.
class ScanLabeller {
public:
    ScanLabeller(Backend& backend, const FittedSensor& sensor, const LabelOptions& options)
        : m_sensor(sensor), m_options(options), m_projector(backend), m_voter(backend)
    {
        m_voter.prepare({options.vote, options.labelMap ? &*options.labelMap : nullptr}, sensor.model);
    }

    // Throws FileError for a scan or a prediction that cannot be used.
    std::pair<SharedArray<std::uint32_t>, Counts> labelsOf(const PointCloud& scan, const Path& prediction)
    {
        const SharedArray<std::int32_t> classes = readPredictions(prediction, m_sensor.model);
        m_projector.load(scan);
        m_projector.setView(m_sensor, m_options.image);
        const HostImage image = m_projector.image({.pixels = true});
        const SharedArray<std::int64_t> labels(scan.size);
        return withFile(prediction, [&] {
            m_voter.vote(image, scan, StridedValues::dense(classes.data()), labels.data());
            return std::pair(storedLabels(labels), image.counts);
        });
    }

private:
    const FittedSensor& m_sensor;
    const LabelOptions& m_options;
    CloudProjector m_projector;
    Voter m_voter;
};

} // namespace

LabelSummary exportLabels(const Sequence& sequence, const Path& predictions, const Path& folder,
                          const LabelOptions& given, const Progress& progress)
{
    const ScanSource& scans = sequence.source();
    LabelOptions options = given;
    LabelSummary summary;
    const std::vector<PredictedScan> pairs = pairPredictions(scans, predictions, summary.notes);
    const FittedSensor sensor = settleSensor(scans, predictions / "sensor.json", options.image, progress);
    summary.sensor = sensor.model;
    summary.rowsReason = sensor.rowsReason;
    checkVote(options.vote, sensor.model);
    append(summary.notes, sensor.notes);
    const FolderLock folderLock(folder);
    checkLabelFolder(scans, folder);

    std::mutex mutex; // guards the summary
    std::once_flag marked;
    std::atomic<size_t> next = 0;
    const auto labelScan = [&](ScanLabeller& labeller, const PredictedScan& pair) {
        std::pair<SharedArray<std::uint32_t>, Counts> labelled;
        try {
            labelled = labeller.labelsOf(scans.read(pair.scan, Labels::Skip), pair.image);
        } catch (const FileError& error) {
            const std::lock_guard lock(mutex);
            return summary.failures.push_back({pair.scan, messageOf(error)});
        }
        std::call_once(marked, [&] {
            writeText(folder / predictedMark,
                      "Rangeloom wrote these labels from predictions, and may replace them.\n");
        });
        writeLabels(folder / (scans.scanNames[pair.scan] + ".label"), labelled.first);
        const std::lock_guard lock(mutex);
        ++summary.written;
        summary.counts += labelled.second;
    };
    constexpr int cudaWorkers = 4; // each has a stream and pinned memory of its own
    inWorkers(
        int(std::min<size_t>(pairs.size(),
                             options.backend == BackendChoice::Cuda ? cudaWorkers : threadCount())),
        [&] {
            const ChosenBackend chosen =
                chooseBackend(options.backend, 0); // reading takes as long as the vote
            ScanLabeller labeller(*chosen.backend, sensor, options);
            for (size_t i = 0; (i = next++) < pairs.size();) {
                progress.step("Labelling", double(i), double(pairs.size()));
                labelScan(labeller, pairs[i]);
            }
        },
        [&] { next = pairs.size(); });
    std::ranges::sort(summary.failures, {}, &ScanFailure::scan);
    return summary;
}

} // namespace rangeloom
