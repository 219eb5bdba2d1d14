#include "pipeline/image/SequenceFitter.h"

#include "core/Parallel.h"
#include "pipeline/image/Lossless.h"
#include "pipeline/image/ViewPlanner.h"

namespace rangeloom {
namespace {

constexpr std::int64_t sampledScans = 8;
constexpr std::int64_t fewScans = 64; // reading them all takes about a tenth of a second

// Loads a scan, and gives its planner to `question`.
template <class Question>
auto ask(const ScanSource& scans, SensorPlace place, std::int64_t index, const Progress& progress,
         const Question& question)
{
    progress.check();
    const auto cpu = makeCpuBackend();
    LoadedCloud cloud(*cpu);
    cloud.load(scans.read(index, Labels::Skip, progress.quiet()));
    ViewPlanner planner(cloud, place);
    return question(planner);
}

// Cuts the scans into `parts` runs, and asks the first of each that can be read. Throws if none can.
template <class Question>
auto askSample(const ScanSource& scans, SensorPlace place, std::int64_t parts, const Progress& progress,
               const Question& question)
{
    parts = std::min(parts, scans.size());
    std::vector<std::invoke_result_t<Question, ViewPlanner&>> answers;
    std::exception_ptr failure;
    for (std::int64_t part = 0; part < parts; ++part) {
        progress.step("Fitting the sensor", double(part), double(parts));
        for (std::int64_t i = part * scans.size() / parts; i < (part + 1) * scans.size() / parts; ++i) {
            try {
                answers.push_back(ask(scans, place, i, progress, question));
                break;
            } catch (const DataError&) {
                failure = failure ? failure : std::current_exception();
            }
        }
    }
    if (answers.empty())
        std::rethrow_exception(failure);
    return answers;
}

} // namespace

FittedSensor SequenceFitter::fit(const ImageOptions& options, const Progress& progress)
{
    checkOptions(options);
    const std::lock_guard lock(m_mutex);
    return m_fitted(options, [&] {
        FittedSensor sensor = options.sensor ? fitGiven(options, progress) : fitMeasured(options, progress);
        if (options.lossless)
            sensor.model = fitLossless(sensor.model, options, progress);
        sensor.model.validate();
        return sensor;
    });
}

// There is nothing to fit, but one scan shows whether the sensor suits them.
FittedSensor SequenceFitter::fitGiven(const ImageOptions& options, const Progress& progress) const
{
    ImageOptions lossy = options;
    lossy.lossless = false;
    const ViewPlan plan = askSample(m_scans, m_place, 1, progress,
                                    [&](ViewPlanner& planner) { return planner.plan(lossy); })[0];
    return {.model = plan.model,
            .rowsReason = plan.rowsReason,
            .notes = plan.notes,
            .movesSensor = plan.movesSensor()};
}

FittedSensor SequenceFitter::fitMeasured(const ImageOptions& options, const Progress& progress)
{
    if (!m_measured || !serves(*m_measured, optionsToMeasure(options)))
        m_measured = measure(options, progress);
    FittedSensor sensor = fitSensor(m_measured->sample, coverage(), options);
    for (const CloudMeasurement& scan : m_measured->outliers)
        extendToCover(sensor.model, scan, options);
    if (sensor.movesSensor)
        sensor.notes.emplace_back(
            "the scans are not stored in the sensor's frame, so each is seen from where its geometry "
            "shows the sensor; an image's metadata has that pose");
    return sensor;
}

SensorModel SequenceFitter::fitLossless(const SensorModel& base, const ImageOptions& options,
                                        const Progress& progress) const
{
    const auto fitOne = [&](ViewPlanner& planner) { return planner.losslessModel(base, options); };
    return joinLossless(askSample(m_scans, m_place, m_scans.size() <= fewScans ? fewScans : 2 * sampledScans,
                                  progress, fitOne),
                        base);
}

bool SequenceFitter::serves(const Measurements& measured, ImageOptions options)
{
    if (measured.hasBeamRows) { // these matter only to a view of even rows
        options.maxRangeM = measured.options.maxRangeM;
        options.fovLeftDeg = measured.options.fovLeftDeg;
        options.fovRightDeg = measured.options.fovRightDeg;
    }
    return options == measured.options;
}

Coverage SequenceFitter::coverage() const
{
    return m_scans.size() <= sampledScans ? Coverage::AllScans : Coverage::SomeScans;
}

SequenceFitter::Measurements SequenceFitter::measure(const ImageOptions& options,
                                                     const Progress& progress) const
{
    Measurements result{optionsToMeasure(options)};
    const auto measureOne = [&](ViewPlanner& planner) { return planner.measure(options); };
    result.sample = askSample(m_scans, m_place, sampledScans, progress, measureOne);
    FittedSensor sensor = fitSensor(result.sample, coverage(), options);
    result.hasBeamRows = !sensor.model.beams.empty();

    const bool isCheap = m_scans.size() <= fewScans && sensor.typicalPoints <= limits::sweepPoints;
    if (coverage() == Coverage::AllScans || !(looksForBeams(options) || needsExtent(options)) ||
        !(isCheap || mayLackBeams(sensor.model)))
        return result;
    const auto measureIfReadable = [&](std::int64_t index) {
        try {
            return ask(m_scans, m_place, index, progress, measureOne);
        } catch (const DataError&) { // reported when the scan is used
            return CloudMeasurement();
        }
    };
    forEachPrepared(m_scans.size(), measureIfReadable, [&](std::int64_t index, const CloudMeasurement& scan) {
        progress.step("Fitting the sensor to every scan", double(index), double(m_scans.size()));
        if (extendToCover(sensor.model, scan, options))
            result.outliers.push_back(scan);
    });
    return result;
}

SensorModel fitSensor(const Sequence& scans, const ImageOptions& options, const Progress& progress)
{
    return SequenceFitter(scans.source()).fit(options, progress).model;
}

} // namespace rangeloom
