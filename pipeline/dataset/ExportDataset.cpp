// The whole job of exporting a data set.
#include "core/Median.h"
#include "core/Parallel.h"
#include "io/clouds/CloudFormats.h"
#include "io/images/ImageFile.h"
#include "pipeline/dataset/DatasetFolder.h"
#include "pipeline/dataset/DatasetMap.h"
#include "pipeline/dataset/ScanImager.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/poses/PoseVerdict.h"

#include <thread>

namespace rangeloom {
namespace {

// With the format under its own name, and a comparison's channel named after it.
DatasetOptions checked(DatasetOptions options, const ScanSource& scans)
{
    const ImageFormat* format = findImageFormat(options.format);
    if (!format)
        fail<UsageError>("DatasetOptions::format takes {}, not {}", extensionsText(imageFormats()),
                         excerpt(options.format));
    options.format = format->name();
    checkOptions(options.image);
    settings::gap.check(double(options.gap));
    if (!options.map.empty() && !needsMap(options.view))
        fail<UsageError>("DatasetOptions::map goes with SequenceView::Map or SequenceView::Difference");
    if (scans.hasOnlyPoses && (options.view != SequenceView::Map || options.map.empty()))
        fail<UsageError>("poses without scans need SequenceView::Map and DatasetOptions::map");
    if (options.view != SequenceView::Scan) {
        if (options.image.pose && scans.hasOnlyPoses)
            fail<UsageError>(
                "ScanOptions::poses and ImageOptions::pose both say where the sensor stands; give one");
        if (options.image.pose)
            fail<UsageError>("DatasetOptions::view stands the sensor at the sequence's poses, so it does not "
                             "go with ImageOptions::pose");
        if (options.image.lossless)
            fail<UsageError>("ImageOptions::lossless is for the scans' own images, and does not go with {}",
                             scans.hasOnlyPoses ? "the views of a map" : "DatasetOptions::view");
        scans.requireSettledPoses();
    }
    if (isComparison(options.view)) {
        const std::string name = settings::view.nameOf(options.view),
                          channel = lowered(options.output.channel);
        if (format->holds == ImageFormat::AllChannels || (channel != "range" && channel != name))
            fail<UsageError>(
                "a {} is one channel of its own: write it as {}, or as {} with ExportOptions::colormap", name,
                extensionsHolding(ImageFormat::OneChannel), extensionsHolding(ImageFormat::RangeOrPicture));
        checkComparable(overridden(options.image.sensor.value_or(SensorModel()), options.image));
        if (options.output.fill)
            fail<UsageError>("ExportOptions::fill invents ranges, and does not go with a {}", name);
        options.output.channel = name;
    }
    checkExport(*format, options.output);
    return options;
}

// Each worker reads, projects and writes one scan at a time, so the three overlap and memory stays bounded.
int workersFor(const ScanSource& scans, const DatasetOptions& options)
{
    if (needsMap(options.view)) // the map is held once, and keeps all cores busy
        return 1;
    std::int64_t largest = 1;
    for (const Path& file : scans.files) {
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

// Runs `work` on each of several threads. If one throws, `stop` is called, and the error is thrown once all
// end.
void inWorkers(int workers, const std::function<void()>& work, const std::function<void()>& stop)
{
    if (workers == 1)
        return work();
    std::exception_ptr failure;
    std::once_flag failed;
    {
        std::vector<std::jthread> threads;
        threads.reserve(workers);
        for (int i = 0; i < workers; ++i) {
            threads.emplace_back([&] {
                try {
                    singleThreaded(work);
                } catch (...) {
                    stop();
                    std::call_once(failed, [&] { failure = std::current_exception(); });
                }
            });
        }
    }
    if (failure)
        std::rethrow_exception(failure);
}

// Hands the scans out to the workers, and sums up what they did.
class Export {
public:
    Export(const ImagingJob& job, DatasetFolder& dataset, const Progress& progress)
        : m_job(job), m_dataset(dataset), m_progress(progress)
    {
    }

    void work(Backend& backend)
    {
        ScanImager imager(backend, m_job);
        for (std::int64_t index = 0; (index = m_next++) < m_job.scans.size();) {
            m_progress.check();
            exportScan(imager, index);
            m_progress.step("Exporting", double(++m_done), double(m_job.scans.size()));
        }
        if (!imager.projectMs().empty()) { // a map has one worker
            m_summary.indexMs = imager.indexMs();
            m_summary.projectMs = median(imager.projectMs());
        }
    }

    void stop() { m_next = m_job.scans.size(); }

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
                                  given.fovRightDeg || given.minRangeM || given.maxRangeM;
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
    std::atomic<std::int64_t> m_next = 0, m_done = 0;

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
    const ImageParts parts = partsToExport(*findImageFormat(options.format), options.output);
    DatasetMap map(scans, options, parts, progress);
    DatasetFolder dataset(folder, scans, options, [&] {
        return scans.hasOnlyPoses ? map.fitSensor() : SequenceFitter(scans).fit(options.image, progress);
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
    return run.summary();
}

} // namespace rangeloom
