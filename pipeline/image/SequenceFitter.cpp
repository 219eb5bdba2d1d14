#include "pipeline/image/SequenceFitter.h"

#include "core/Parallel.h"
#include "pipeline/image/ViewPlanner.h"

namespace rangeloom {
namespace {

constexpr std::int64_t sampledScans = 8;
constexpr std::int64_t fewScans = 64; // reading them all takes about a tenth of a second

// Loads a scan, and gives its planner to `question`.
template <class Question>
auto ask(const ScanSource& scans, std::int64_t index, const Progress& progress, const Question& question)
{
    progress.check();
    const auto cpu = makeCpuBackend();
    LoadedCloud cloud(*cpu);
    cloud.load(scans.read(index, Labels::Skip, progress.quiet()));
    ViewPlanner planner(cloud);
    return question(planner);
}

// Cuts the scans into `parts` runs, and asks the first of each that can be read. Throws if none can.
template <class Question>
auto askSample(const ScanSource& scans, std::int64_t parts, const Progress& progress,
               const Question& question)
{
    parts = std::min(parts, scans.size());
    std::vector<std::invoke_result_t<Question, ViewPlanner&>> answers;
    std::exception_ptr failure;
    for (std::int64_t part = 0; part < parts; ++part) {
        progress.step("Fitting the sensor", double(part), double(parts));
        for (std::int64_t i = part * scans.size() / parts; i < (part + 1) * scans.size() / parts; ++i) {
            try {
                answers.push_back(ask(scans, i, progress, question));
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
    if (options.sensor) { // there is nothing to fit, but one scan shows whether it suits them
        if (!m_checked || m_checked->first != options) {
            const auto check = [&](ViewPlanner& planner) { return planner.plan(options); };
            const ViewPlan plan = askSample(m_scans, 1, progress, check)[0];
            m_checked = {options, {plan.model, plan.rowsReason, plan.notes}};
        }
        return m_checked->second;
    }
    if (!m_measured || !serves(*m_measured, MeasurementRequest::of(options)))
        m_measured = measure(options, progress);
    FittedSensor sensor = fitSensor(m_measured->sample, coverage(), options);
    for (const CloudMeasurement& scan : m_measured->outliers)
        extendToCover(sensor.model, scan, options);
    sensor.model.validate();
    return sensor;
}

bool SequenceFitter::serves(const Measurements& measured, MeasurementRequest request)
{
    if (measured.hasBeamRows) { // the range limits matter only to a fitted view
        request.minRangeM = measured.request.minRangeM;
        request.maxRangeM = measured.request.maxRangeM;
    }
    return request == measured.request;
}

Coverage SequenceFitter::coverage() const
{
    return m_scans.size() <= sampledScans ? Coverage::AllScans : Coverage::SomeScans;
}

SequenceFitter::Measurements SequenceFitter::measure(const ImageOptions& options,
                                                     const Progress& progress) const
{
    Measurements result{MeasurementRequest::of(options)};
    const auto measureOne = [&](ViewPlanner& planner) { return planner.measure(result.request); };
    result.sample = askSample(m_scans, sampledScans, progress, measureOne);
    FittedSensor sensor = fitSensor(result.sample, coverage(), options);
    result.hasBeamRows = !sensor.model.beams.empty();

    const bool isCheap = m_scans.size() <= fewScans && sensor.typicalPoints <= limits::sweepPoints;
    if (coverage() == Coverage::AllScans || result.request == MeasurementRequest() ||
        !(isCheap || mayLackBeams(sensor.model)))
        return result;
    const auto measureIfReadable = [&](std::int64_t index) {
        try {
            return ask(m_scans, index, progress, measureOne);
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
