// The whole job of exporting a data set.
#include "core/Median.h"
#include "core/Parallel.h"
#include "io/files/Folder.h"
#include "io/images/ImageFile.h"
#include "pipeline/dataset/DatasetFolder.h"
#include "pipeline/dataset/DatasetMap.h"
#include "pipeline/dataset/ScanImager.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/poses/PoseVerdict.h"
#include "pipeline/scans/StampsFile.h"

namespace rangeloom {
namespace {

// Each worker reads, projects and writes one scan at a time, so the three overlap and memory stays bounded.
int workersFor(const ScanSource& scans, const DatasetOptions& options)
{
    if (needsMap(options.view)) // the map is held once, and keeps all cores busy
        return 1;
    std::int64_t largest = 1;
    for (const Path& file : scans.stored && !scans.isRecorded() ? scans.stored->files : scans.files) {
        std::error_code missing;
        const auto size = std::int64_t(std::filesystem::file_size(file, missing));
        largest = std::max(largest, missing ? 0 : size);
    }
    constexpr std::int64_t memoryPerFileByte = 16; // for a compressed file, with its rings and its image
    constexpr int cudaWorkers = 4;                 // each has a stream and pinned memory of its own
    const std::int64_t affordable = hostMemory().freeBytes / (memoryPerFileByte * largest);
    // One more than there are cores, to fill the time that the others wait for the disk.
    const int useful = options.backend == BackendChoice::Cuda ? cudaWorkers : threadCount() + 1;
    return int(std::clamp<std::int64_t>(std::min(affordable, scans.size()), 1, useful));
}

// Reading a scan takes longer than the CPU needs to project it, so only a map is worth starting CUDA for.
double coreSecondsFor(const ImagingJob& job)
{
    constexpr double indexingPointS = 70e-9, indexedViewS = 0.03, projectingPointS = 3e-9;
    const auto points = double(job.map.cloud.size), views = double(job.scans.size());
    const double plainViewS = projectingPointS * points * job.sensor.model.layers;
    return job.mayIndexMap() ? indexingPointS * points + views * std::min(indexedViewS, plainViewS)
                             : views * plainViewS;
}

// Hands the scans out to the workers, and sums up what they did.
class Export {
public:
    Export(const ImagingJob& job, DatasetFolder& dataset, const Progress& progress)
        : m_job(job), m_dataset(dataset), m_progress(progress),
          m_first(job.options.shard.first(job.scans.size())), m_end(job.options.shard.end(job.scans.size())),
          m_next(m_first)
    {
    }

    void work(Backend& backend)
    {
        ScanImager imager(backend, m_job);
        for (std::int64_t index = 0; (index = m_next++) < m_end;) {
            m_progress.check();
            exportScan(imager, index);
            m_progress.step("Exporting", double(++m_done), double(m_end - m_first));
        }
        if (!imager.projectMs().empty()) { // a map has one worker
            m_summary.indexMs = imager.indexMs();
            m_summary.projectMs = median(imager.projectMs());
        }
    }

    void stop() { m_next = m_end; }

    DatasetSummary summary() const
    {
        DatasetSummary result = m_summary;
        result.sensor = m_job.sensor.model;
        result.rowsReason = m_job.sensor.rowsReason;
        result.skipped = m_done - result.written - std::ssize(result.failures);
        std::sort(result.failures.begin(), result.failures.end(),
                  [](const ScanFailure& a, const ScanFailure& b) { return a.scan < b.scan; });
        result.notes = m_job.sensor.notes;
        append(result.notes, m_job.notes.lines());
        const ImageOptions& given = m_job.options.image;
        const bool viewWasGiven = given.sensor || given.fovUpDeg || given.fovDownDeg || given.fovLeftDeg ||
                                  given.fovRightDeg || given.minRangeM || given.maxRangeM ||
                                  m_job.options.clip;
        // Much of a map is always out of a sensor's view.
        if (result.counts.outside > 0 && !viewWasGiven && m_job.options.view != SequenceView::Map)
            result.notes.push_back(fmt::format(
                "{} points lie outside the view that was fitted to the scans; ImageOptions::fovUpDeg and "
                "ImageOptions::fovDownDeg widen it, {}",
                countText(result.counts.outside),
                result.sensor.isFullTurn() ? "and Outside::Clamp keeps them"
                                           : "as do ImageOptions::fovLeftDeg and ImageOptions::fovRightDeg"));
        return result;
    }

private:
    // A fault of the scan is recorded. Any other, such as a full disk, would fail every image after it.
    void exportScan(ScanImager& imager, std::int64_t index)
    {
        if (m_job.options.skipExisting && m_dataset.isUpToDate(index))
            return;
        HostImage image;
        try {
            image = imager.imageOf(index);
        } catch (const FileError& error) {
            const std::string failure = messageOf(error) + m_dataset.giveUp(index);
            const std::lock_guard lock(m_mutex);
            m_summary.failures.push_back({index, failure});
            return;
        }
        if (const auto notes = m_dataset.store(index, image)) {
            m_job.notes.add(*notes);
            if (image.counts.kept == 0)
                m_job.notes.add({m_dataset.pathOf(index).filename().string() +
                                 " is empty: it has no valid point in view"});
            count(image);
        }
    }

    void count(const HostImage& image)
    {
        const bool measures = !image.model.beams.empty() && image.points.size > 0;
        const RoundTripError error = measures ? roundTripError(image) : RoundTripError();
        const std::lock_guard lock(m_mutex);
        ++m_summary.written;
        m_summary.counts += image.counts;
        if (measures) {
            const RoundTripError before = m_summary.roundTrip.value_or(RoundTripError());
            m_summary.roundTrip = {before.meanM + (error.meanM - before.meanM) / double(++m_measured),
                                   std::max(before.maxM, error.maxM)};
        }
    }

    const ImagingJob& m_job;
    DatasetFolder& m_dataset;
    const Progress& m_progress;
    const std::int64_t m_first, m_end; // of the shard
    std::atomic<std::int64_t> m_next, m_done = 0;

    std::mutex m_mutex; // guards these two
    DatasetSummary m_summary;
    std::int64_t m_measured = 0;
};

} // namespace

DatasetSummary exportDataset(const Sequence& sequence, const Path& folder, const DatasetOptions& given,
                             const Progress& progress)
{
    const ScanSource& scans = sequence.source();
    const DatasetOptions options = checked(given, scans);
    if (options.backend == BackendChoice::Cuda)
        makeCudaBackend(); // fails before the folder is touched
    const ImageParts parts = partsOfScans(options);
    DatasetMap map(scans, options, parts, progress);
    checkStampsFile(scans, folder,
                    isThere(ExportRecord::pathIn(folder)) ? EarlierResults::Replaced : EarlierResults::None);
    DatasetFolder dataset(folder, scans, options, [&] {
        const FittedSensor sensor =
            scans.hasOnlyPoses ? map.fitSensor() : SequenceFitter(scans).fit(options.image, progress);
        return options.view == SequenceView::Scan ? sensor.asPanoramas() : sensor;
    });

    NoteList notes;
    const ImagingJob job{scans, options, dataset.sensor(), map.points(), parts, notes, progress};
    if (scans.hasOnlyPoses)
        notes.add(job.map.cloud.notes, options.map);
    else if (options.view != SequenceView::Scan || scans.deskews)
        notes.add(poseWarnings(scans, progress));
    Export run(job, dataset, progress);
    inWorkers(
        workersFor(scans, options),
        [&] { run.work(*chooseBackend(options.backend, coreSecondsFor(job)).backend); }, [&] { run.stop(); });
    notes.add(dataset.finish());
    DatasetSummary summary = run.summary();
    if (summary.written + summary.skipped > 0)
        writeStampsFile(scans, folder, progress);
    return summary;
}

} // namespace rangeloom
