#include "jobs/SharedModel.h"

#include "core/Parallel.h"
#include "jobs/Projector.h"

namespace rl {
namespace {

struct Sampled {
    Plan plan;
    CloudExtent extent;
    std::int64_t points;
};

// The beams of the fullest sweep, and those that only others saw.
std::vector<Beam> unionOfBeams(const std::vector<Sampled>& sweeps)
{
    const auto fewer = [](const Sampled& a, const Sampled& b) {
        return a.plan.model.height < b.plan.model.height;
    };
    const SensorModel& fullest = std::max_element(sweeps.begin(), sweeps.end(), fewer)->plan.model;
    std::vector<Beam> beams = fullest.beams;
    std::vector<double> spacings;
    for (size_t i = 1; i < beams.size(); ++i)
        spacings.push_back(beams[i - 1].elevationDeg - beams[i].elevationDeg);
    const double apartDeg = std::max(0.05, 0.75 * median(spacings));
    for (const Sampled& sweep : sweeps) {
        for (const Beam& beam : sweep.plan.model.beams) {
            // A fitted offset trades against the angle, so only beams with none can be told apart by angle
            // alone.
            const auto same = [&](const Beam& known) {
                return beam.ring && known.ring
                           ? beam.ring == known.ring
                           : std::abs(beam.elevationDeg - known.elevationDeg) <
                                 (beam.offsetM == 0 && known.offsetM == 0
                                      ? 0.05
                                      : apartDeg + 12 * std::abs(beam.offsetM - known.offsetM));
            };
            if (beams.size() < limits::beams && std::none_of(beams.begin(), beams.end(), same))
                beams.push_back(beam);
        }
    }
    std::stable_sort(beams.begin(), beams.end(),
                     [](const Beam& a, const Beam& b) { return a.elevationDeg > b.elevationDeg; });
    return beams;
}

std::vector<Sampled> sample(std::int64_t scans, const std::function<PointCloud(std::int64_t)>& read,
                            const ImageOptions& options, const Progress& progress)
{
    const std::int64_t wanted = std::min<std::int64_t>(scans, options.sensor ? 1 : 8);
    std::vector<Sampled> samples;
    std::exception_ptr failure;
    const auto backend = makeCpuBackend();
    for (std::int64_t k = 0; k < wanted; ++k) {
        progress.step("Fitting the sensor", double(k), double(wanted));
        for (std::int64_t i = k * scans / wanted; i < (k + 1) * scans / wanted; ++i) {
            progress.check();
            try {
                Projector projector(*backend);
                projector.load(read(i));
                Plan plan = projector.planner().plan(options);
                plan.rings = {};
                SensorModel limitsOnly = plan.model;
                limitsOnly.beams.clear();
                const CloudExtent extent =
                    measureExtent(projector.cloud(), SensorLens(*backend).make(limitsOnly, plan.pose,
                                                                               projector.cloud().origin()));
                samples.push_back({plan, extent, projector.cloud().size()});
                break;
            } catch (const UsageError&) {
                throw;
            } catch (const Error&) {
                failure = failure ? failure : std::current_exception();
            }
        }
    }
    progress.check();
    if (samples.empty())
        std::rethrow_exception(failure);
    return samples;
}

} // namespace

SharedModel fitSharedModel(std::int64_t scans, const std::function<PointCloud(std::int64_t)>& read,
                           const ImageOptions& options, const Progress& progress)
{
    std::vector<Sampled> samples = sample(scans, read, options, progress);
    if (std::any_of(samples.begin(), samples.end(), [](const Sampled& s) { return !s.extent.empty; }))
        std::erase_if(samples, [](const Sampled& s) { return s.extent.empty; });
    std::vector<Sampled> sweeps;
    std::vector<double> widths, sizes;
    CloudExtent all = samples[0].extent;
    for (const Sampled& each : samples) {
        sizes.push_back(double(each.points));
        all.topDeg = std::max(all.topDeg, each.extent.topDeg);
        all.bottomDeg = std::min(all.bottomDeg, each.extent.bottomDeg);
        if (!each.plan.model.beams.empty()) {
            sweeps.push_back(each);
            widths.push_back(each.plan.model.width);
        }
    }
    const bool beams = 2 * sweeps.size() > samples.size();
    const Plan& first =
        beams ? sweeps[0].plan : std::find_if(samples.begin(), samples.end(), [](const Sampled& s) {
                                     return s.plan.model.beams.empty();
                                 })->plan;
    SharedModel shared{first.model, first.rowsReason, first.notes, std::int64_t(median(sizes))};
    SensorModel& model = shared.model;
    if (options.sensor)
        return shared;
    if (beams) {
        model.setBeams(unionOfBeams(sweeps));
        model.width = int(median(widths));
    } else {
        // Scans outside the sample may reach a little further.
        const double marginDeg = scans > std::ssize(samples) ? 0.5 : 0.01;
        if (!options.fovUpDeg)
            model.fovUpDeg =
                std::min(90.0, std::max(model.fovUpDeg, std::ceil(100 * (all.topDeg + marginDeg)) / 100));
        if (!options.fovDownDeg)
            model.fovDownDeg = std::max(
                -90.0, std::min(model.fovDownDeg, std::floor(100 * (all.bottomDeg - marginDeg)) / 100));
        model.height = options.height.value_or(squareHeight(model));
    }
    model.validate();
    return shared;
}

} // namespace rl
