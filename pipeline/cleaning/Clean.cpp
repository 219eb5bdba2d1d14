#include "pipeline/cleaning/Clean.h"

#include "core/Clipping.h"
#include "core/Median.h"
#include "core/NoteList.h"
#include "core/Parallel.h"
#include "core/Settings.h"
#include "core/Stopwatch.h"
#include "pipeline/cleaning/CloudNames.h"
#include "pipeline/cleaning/FindUp.h"
#include "pipeline/cleaning/ObserverSensor.h"
#include "pipeline/cleaning/Observers.h"
#include "pipeline/cleaning/Score.h"
#include "pipeline/cleaning/Tolerances.h"
#include "pipeline/cleaning/Tracker.h"
#include "pipeline/poses/Agreement.h"
#include "pipeline/poses/PoseVerdict.h"

namespace rangeloom {
namespace {

constexpr double coreSecondsToCleanScan = 0.025; // for chooseBackend()

void checkCleanOptions(const CleanOptions& options)
{
    if (options.thresholds.marginM)
        settings::margin.check(*options.thresholds.marginM);
    settings::reach.check(options.thresholds.reachM);
    settings::vote.check(options.thresholds.votePercent);
    if (options.image.pose)
        fail<UsageError>(
            "cleaning stands the sensor at the sequence's poses, so it does not go with ImageOptions::pose");
    if (options.image.lossless || options.image.layers)
        fail<UsageError>("cleaning asks only for the nearest point in each direction, so it goes with "
                         "neither ImageOptions::lossless nor ImageOptions::layers");
    Pose{.position = options.origin}.validate();
    options.shard.validate();
    options.clip.value_or(ClipBox()).validate();
}

// Takes the scans through the classifier and the tracker, and gathers the result.
class Cleaner {
public:
    // The result's summary holds which way is up, and the pose error.
    Cleaner(const ObserverSensor& sensor, std::vector<SweepMotion> motions, const CleanThresholds& thresholds,
            Backend& backend, std::int64_t evidenceStride, const Progress& progress, CleanResult& result)
        : m_scans(sensor.scans), m_motions(std::move(motions)), m_thresholds(thresholds),
          m_evidenceStride(evidenceStride), m_progress(progress), m_result(result),
          m_classifier(backend, sensor.model, thresholds), m_pool(backend),
          m_firstOwn(result.options.shard.first(m_scans.size())),
          m_endOwn(result.options.shard.end(m_scans.size()))
    {
    }

    void run()
    {
        // A shard also tracks the scans around its own, as far as those bear on them.
        const std::int64_t end = std::min(m_scans.size(), m_endOwn + Tracker::scansAhead);
        m_nextDecided = m_firstTracked = std::max<std::int64_t>(0, m_firstOwn - Tracker::scansBack);
        m_trackedScans = end - m_firstTracked;
        for (std::int64_t first = m_firstTracked; first < end; first += batchScans)
            cleanBatch(first, std::min(end, first + batchScans));
        compute([&] {
            trackLast();
            m_tracker.finish();
            takeDecided();
        });
        recordDecided();
        m_result.summary.marginM = m_thresholds.marginM.value_or(median(m_marginsM));
        append(m_result.summary.notes, m_notes.lines());
    }

private:
    struct ReadScan {
        PointCloud cloud; // in the sensor's frame
        ScanSetting setting;
    };

    struct ClassifiedScan {
        ScanObjects found;
        Pose level;
        double scale;
    };

    bool isOwn(std::int64_t index) const { return index >= m_firstOwn && index < m_endOwn; }

    ReadScan read(std::int64_t index, Labels labels) const
    {
        m_progress.check();
        const PointCloud cloud = inSensorFrame(m_scans.read(index, labels));
        const double scale = sceneScaleOf(cloud);
        return {cloud,
                {levelFrame(m_scans.poses[index], toGlm(m_result.summary.up)), scale,
                 toleranceOf(scale, m_result.summary.poseErrorM, m_motions[index], m_thresholds.marginM)}};
    }

    // What it leaves running on a GPU is waited for by a later call.
    template <class Work>
    void compute(const Work& work)
    {
        const Stopwatch watch;
        work();
        m_result.summary.computeMs += watch.ms();
    }

    void cleanBatch(std::int64_t first, std::int64_t end)
    {
        constexpr double reaches = 1.25; // scans that stood farther apart have few points in common reach
        const auto observers = observersFor(m_scans.poses, first, end, reaches * m_thresholds.reachM);
        const std::vector<std::int64_t> missing = m_pool.retain(observers);
        forEachPrepared(
            std::ssize(missing), [&](std::int64_t k) { return read(missing[k], Labels::Skip); },
            [&](std::int64_t k, const ReadScan& scan) {
                compute([&] {
                    m_classifier.buildVisibilityImage(scan.cloud, scan.setting.tolerance,
                                                      m_pool.add(missing[k]));
                });
            });
        forEachPrepared(
            end - first, [&](std::int64_t k) { return read(first + k, Labels::Read); },
            [&](std::int64_t k, const ReadScan& scan) { classify(first + k, scan, observers[k]); });
    }

    void classify(std::int64_t index, const ReadScan& scan, const std::vector<std::int64_t>& observers)
    {
        m_progress.step("Cleaning", double(index - m_firstTracked), double(m_trackedScans));
        compute([&] {
            const ScanObjects found = m_classifier.classify(
                scan.cloud, scan.setting, m_pool.seeing(m_scans.poses, m_motions, index, observers),
                [&] { trackLast(); });
            m_last = {found, m_scans.poses[index] * scan.setting.level, scan.setting.scale};
        });
        if (m_evidenceStride > 0)
            keepEvidence(m_last.value().found.objectOfPoint);
        if (isOwn(index)) {
            m_notes.add(scan.cloud.notes, m_scans.pathOf(index));
            m_marginsM.push_back(scan.setting.tolerance.marginM);
        }
        m_unrecorded.push_back(scan.cloud);
        recordDecided();
    }

    void keepEvidence(const SharedArray<int>& objectOfPoint)
    {
        m_result.evidence.push_back(m_classifier.evidence(m_evidenceStride));
        const SharedArray<int>& objects = m_result.objects.emplace_back(m_result.evidence.back().size());
        for (std::int64_t i = 0; i < objects.size(); ++i)
            objects[i] = objectOfPoint[i * m_evidenceStride];
    }

    // Gives the tracker the scan that was classified last, and takes what it has then decided.
    void trackLast()
    {
        if (m_last)
            m_tracker.add(m_last->found, m_last->level, m_last->scale);
        takeDecided();
    }

    void takeDecided()
    {
        while (m_tracker.hasResult())
            m_decided.push_back(m_tracker.take());
    }

    void recordDecided()
    {
        for (; !m_decided.empty(); m_decided.pop_front(), m_unrecorded.pop_front()) {
            const std::int64_t index = m_nextDecided++;
            if (!isOwn(index))
                continue;
            const PointCloud& scan = m_unrecorded.front();
            const SharedArray<std::uint8_t>& labels = m_decided.front();
            std::transform(labels.begin(), labels.end(), scan.axes[0].begin(), labels.begin(),
                           [](std::uint8_t label, float x) {
                               return std::isnan(x) ? std::uint8_t(PointLabel::Invalid) : label;
                           });
            if (m_result.options.clip)
                dropClipped(index, scan, labels);
            m_result.partition.add(m_scans, index, scan, labels);
            m_result.summary.carrierPoints += scan.carrierPoints;
            addToScore(m_result.summary.score, scan, labels);
        }
    }

    void dropClipped(std::int64_t index, const PointCloud& scan, const SharedArray<std::uint8_t>& labels)
    {
        const PointCloud within = clipped(scan, m_result.options.clip.value(), m_scans.toWorld(index, scan));
        for (std::int64_t i = 0; i < scan.size; ++i) {
            m_result.summary.clippedPoints += scan.isValid(i) && !within.isValid(i);
            labels[i] = within.isValid(i) ? labels[i] : std::uint8_t(PointLabel::Invalid);
        }
    }

    const ScanSource& m_scans;
    std::vector<SweepMotion> m_motions;
    CleanThresholds m_thresholds;
    std::int64_t m_evidenceStride;
    const Progress& m_progress;
    CleanResult& m_result;
    MovingPointClassifier m_classifier;
    ObserverPool m_pool;
    const std::int64_t m_firstOwn, m_endOwn;
    std::int64_t m_firstTracked = 0, m_trackedScans = 0, m_nextDecided = 0;
    Tracker m_tracker;
    std::optional<ClassifiedScan> m_last; // not yet tracked
    std::deque<PointCloud> m_unrecorded;
    std::deque<SharedArray<std::uint8_t>> m_decided; // the labels of the first of those
    NoteList m_notes;
    std::vector<double> m_marginsM;
};

} // namespace

void requireScansToCompare(const ScanSource& scans)
{
    constexpr std::int64_t fewestScans = 3;
    if (scans.size() < fewestScans)
        fail("cleaning compares scans with each other, so it needs a sequence of at least {} with their "
             "poses, and this is {}. {}",
             fewestScans, scans.size() == 1 ? "one cloud" : counted(scans.size(), "scan"),
             scans.cutFrom && scans.whole().size() >= fewestScans
                 ? "Take more with Sequence::frames"
                 : "A merged map no longer shows what each scan saw: name the folder of the scans that it "
                   "was made from");
    scans.requirePoses();
}

CleanResult cleanScans(const ScanSource& given, const CleanOptions& options, std::int64_t evidenceStride,
                       const Progress& progress)
{
    checkCleanOptions(options);
    requireScansToCompare(given);
    Stopwatch watch;
    ScanSource scans = given;
    scans.agreement = agreementOf(given, progress);
    CleanResult result{.partition = {.origin = options.origin}, .options = options};
    if (!options.shard.isWhole())
        result.partition.surround(scans.poses);
    CleanSummary& summary = result.summary;
    summary.notes = requireFittingPoses(scans, options.thresholds.marginM.value_or(0), progress);
    summary.poseErrorM = measurePoseErrorM(scans, progress);
    const ChosenBackend chosen =
        chooseBackend(options.backend, coreSecondsToCleanScan * double(scans.size()));
    Backend& backend = *chosen.backend;
    summary.backend = backend.name();
    summary.startMs = watch.lapMs();

    summary.up = findUp(scans.whole(), progress);
    const ObserverSensor sensor = fitObserverSensor(scans, options.image, progress);
    append(summary.notes, sensor.notes);
    const SweepBends bends =
        findSweepBends(sensor.scans, toGlm(summary.up), sensor.sceneScale, summary.poseErrorM);
    append(summary.notes, bends.notes);
    Cleaner cleaner(sensor, bends.motions, options.thresholds, backend, evidenceStride, progress, result);
    if (options.shard.first(scans.size()) < options.shard.end(scans.size()))
        cleaner.run();

    summary.staticPoints = result.partition.count(std::uint8_t(PointLabel::Static));
    summary.movingPoints = result.partition.count(std::uint8_t(PointLabel::Moving));
    summary.invalidPoints = result.partition.count(std::uint8_t(PointLabel::Invalid)) -
                            summary.carrierPoints - summary.clippedPoints;
    append(summary.notes, result.partition.notes(cloudName("static", scans, options)));
    summary.workingBytes = backend.allocatedBytes();
    summary.readMs = watch.ms() - summary.computeMs;
    return result;
}

} // namespace rangeloom
