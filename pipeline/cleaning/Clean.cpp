#include "pipeline/cleaning/Clean.h"

#include "core/Colours.h"
#include "core/NoteList.h"
#include "core/Parallel.h"
#include "core/Stopwatch.h"
#include "gpu/cleaning/MovingPointClassifier.h"
#include "pipeline/cleaning/Observers.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/poses/PoseVerdict.h"

namespace rangeloom {
namespace {

// For chooseBackend(). A scan costs a fixed time, and a little more for each of its observers.
double coreSecondsToClean(std::int64_t scans)
{
    constexpr double scanS = 0.015, observerS = 4e-4;
    constexpr std::int64_t usualObservers = 120;
    return double(scans) * (scanS + observerS * double(std::min(scans, usualObservers)));
}

// Observers stand at the sequence's poses. Where they have even rows, they look all round.
FittedSensor fitObservers(const ScanSource& scans, ImageOptions options, const Progress& progress)
{
    SequenceFitter fitter(scans, SensorPlace::AsStored);
    FittedSensor sensor = fitter.fit(options, progress);
    if (!sensor.model.beams.empty() || options.sensor || options.width)
        return sensor;
    options.width = mostFittedColumns;
    return fitter.fit(options, progress);
}

// An observer must not see through the gaps between its own points. So fitted even rows are made coarse
// enough for about two points to fall in each pixel.
SensorModel observerModel(const FittedSensor& sensor, const ImageOptions& options)
{
    constexpr double pixelsPerPoint = 0.5;
    constexpr int fewestColumns = 8;
    SensorModel model = sensor.model;
    model.outside = Outside::Drop;
    model.layers = 1;
    dropPhases(model);
    if (model.beams.empty() && !options.sensor && !options.width && !options.height) {
        const double scale =
            std::min(1.0, std::sqrt(pixelsPerPoint * double(sensor.typicalPoints) / double(model.pixels())));
        model.width = std::max(fewestColumns, int(model.width * scale));
        model.height = std::max(1, int(model.height * scale));
    }
    return model;
}

void addToScore(CleanScore& score, const Field& trueLabels, const SharedArray<std::uint8_t>& decided)
{
    constexpr int firstMovingClass = 252, lastMovingClass = 259; // SemanticKITTI's
    const Field classes = trueLabels.converted(Scalar::of<std::uint16_t>());
    for (std::int64_t i = 0; i < decided.size(); ++i) {
        const int label = classes.data<std::uint16_t>()[i];
        const bool moves = label >= firstMovingClass && label <= lastMovingClass;
        const auto decision = PointLabel(decided[i]);
        score.staticPoints += !moves & (decision != PointLabel::Invalid);
        score.movingPoints += moves & (decision != PointLabel::Invalid);
        score.staticKept += !moves & (decision == PointLabel::Static);
        score.movingRemoved += moves & (decision == PointLabel::Moving);
    }
}

// `moving` holds 1 for each point that moved, and becomes the scan's labels.
void record(CleanResult& result, const ScanSource& scans, const PointCloud& scan,
            const SharedArray<std::uint8_t>& moving)
{
    for (std::int64_t i = 0; i < scan.size; ++i)
        moving[i] = scan.isValid(i) ? moving[i] : std::uint8_t(PointLabel::Invalid);
    result.partition.add(scans, scan, moving);
    if (const Field* labels = findField(scan.fields, "label"); labels && isClassLabel(*labels)) {
        CleanScore score = result.summary.score.value_or(CleanScore());
        addToScore(score, *labels, moving);
        result.summary.score = score;
    }
}

SharedArray<Evidence> everyNth(const SharedArray<Evidence>& all, std::int64_t count, std::int64_t stride)
{
    SharedArray<Evidence> kept((count + stride - 1) / stride);
    for (std::int64_t i = 0; i < kept.size(); ++i)
        kept[i] = all[i * stride];
    return kept;
}

} // namespace

CleanResult cleanScans(const ScanSource& scans, const CleanOptions& options, std::int64_t evidenceStride,
                       const Progress& progress)
{
    settings::margin.check(options.thresholds.marginM);
    settings::reach.check(options.thresholds.reachM);
    settings::vote.check(options.thresholds.votePercent);
    if (options.image.pose)
        fail<UsageError>(
            "cleaning stands the sensor at the sequence's poses, so it does not go with ImageOptions::pose");
    if (options.image.lossless || options.image.layers)
        fail<UsageError>("cleaning asks only for the nearest point in each direction, so it goes with "
                         "neither ImageOptions::lossless nor ImageOptions::layers");
    Pose{.position = options.origin}.validate();
    const std::vector<std::string> poseNotes =
        requireFittingPoses(scans, options.thresholds.marginM, progress);
    Stopwatch watch;
    const ChosenBackend chosen = chooseBackend(options.backend, coreSecondsToClean(scans.size()));
    Backend& backend = *chosen.backend;
    CleanResult result{.partition = {.origin = options.origin},
                       .summary = {.backend = backend.name(), .startMs = watch.lapMs()}};

    const FittedSensor sensor = fitObservers(scans, options.image, progress);
    MovingPointClassifier classifier(backend, observerModel(sensor, options.image), options.thresholds);
    ObserverPool pool(backend);
    NoteList notes;
    const double apartM =
        2 * options.thresholds.reachM; // two scans farther apart have no point in common reach
    const auto read = [&](std::int64_t i, Labels labels) {
        return progress.check(), inSensorFrame(scans.read(i, labels));
    };
    const auto compute = [&](const auto& work) {
        const Stopwatch computing;
        work();
        backend.finish();
        result.summary.computeMs += computing.ms();
    };
    for (std::int64_t first = 0; first < scans.size(); first += batchScans) {
        const std::int64_t end = std::min(scans.size(), first + batchScans);
        const std::vector<std::int64_t> missing = pool.retain(observersFor(scans.poses, first, end, apartM));
        const auto addObserver = [&](std::int64_t k, const PointCloud& scan) {
            compute([&] { classifier.buildVisibilityImage(scan, pool.add(missing[k])); });
        };
        const auto classify = [&](std::int64_t k, const PointCloud& scan) {
            const std::int64_t index = first + k;
            progress.step("Cleaning", double(index), double(scans.size()));
            SharedArray<std::uint8_t> moving;
            compute([&] {
                moving =
                    classifier.classify(scan, scans.poses[index], pool.seeing(scans.poses, index, apartM));
            });
            record(result, scans, scan, moving);
            notes.add(scan.notes, scans.pathOf(index));
            if (evidenceStride > 0)
                result.evidence.push_back(everyNth(classifier.evidence(), scan.size, evidenceStride));
        };
        const auto readObserver = [&](std::int64_t k) { return read(missing[k], Labels::Skip); };
        const auto readScan = [&](std::int64_t k) { return read(first + k, Labels::Read); };
        forEachPrepared(std::ssize(missing), readObserver, addObserver);
        forEachPrepared(end - first, readScan, classify);
    }

    CleanSummary& summary = result.summary;
    summary.staticPoints = result.partition.count(std::uint8_t(PointLabel::Static));
    summary.movingPoints = result.partition.count(std::uint8_t(PointLabel::Moving));
    summary.invalidPoints = result.partition.count(std::uint8_t(PointLabel::Invalid));
    summary.notes = poseNotes;
    append(summary.notes, sensor.notes);
    append(summary.notes, notes.lines());
    append(summary.notes, result.partition.notes());
    summary.workingBytes = backend.allocatedBytes();
    summary.readMs = watch.ms() - summary.computeMs;
    return result;
}

} // namespace rangeloom
