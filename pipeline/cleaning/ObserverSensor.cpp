#include "pipeline/cleaning/ObserverSensor.h"

#include "core/Parallel.h"
#include "gpu/alignment/SurfaceBuilder.h"
#include "pipeline/cleaning/Tolerances.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/image/ViewPlanner.h"

#include <bitset>

namespace rangeloom {
namespace {

// A few scans from all over the sequence, the fullest first, so that a blocked or empty one decides nothing.
std::vector<PointCloud> samplesOf(const ScanSource& scans, const Progress& progress)
{
    constexpr std::int64_t wanted = 3;
    std::vector<PointCloud> samples(wanted);
    parallelEach(wanted, [&](std::int64_t k) {
        samples[k] =
            inSensorFrame(scans.read(middleOfPart(k, wanted, scans.size()), Labels::Skip, progress.quiet()));
    });
    std::ranges::stable_sort(samples, std::greater(), [](const PointCloud& scan) {
        return std::ranges::count_if(scan.axes[0], [](float x) { return !std::isnan(x); });
    });
    return samples;
}

// The sensor's pose in the frame that a scan takes for the sensor's, if the scan's rings show it.
std::optional<Pose> mountByRings(const PointCloud& scan)
{
    const auto cpu = makeCpuBackend();
    LoadedCloud cloud(*cpu);
    cloud.load(scan);
    const ViewPlan plan = ViewPlanner(cloud).plan({});
    if (plan.movesSensor())
        return plan.pose;
    return plan.model.beams.empty() ? std::nullopt : std::optional(Pose());
}

Pose mountOf(const std::vector<PointCloud>& samples)
{
    for (const PointCloud& scan : samples) {
        if (const std::optional<Pose> mount = mountByRings(scan))
            return *mount;
    }
    return {.position = {0, 0, SurfaceLayout::of(samples.front()).grid.eyeZ}};
}

ScanSource seenFrom(const ScanSource& scans, const Pose& mount)
{
    ScanSource whole = scans.whole();
    whole.readPoints = [stored = std::make_shared<ScanSource>(whole), mount](std::int64_t index,
                                                                             const Progress& progress) {
        PointCloud scan = stored->read(index, Labels::Skip, progress);
        scan.viewpoint = scan.viewpoint.value_or(Pose()) * mount;
        return scan;
    };
    whole.carrier.reset(); // that reader drops it,
    whole.deskews = false; // and corrects the sweeps
    for (Pose& pose : whole.poses)
        pose = pose * mount;
    return whole.frames(scans.firstInWhole, scans.firstInWhole + scans.size());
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

// Of the model's image, in coarse cells. A narrow sensor covers little of the full turn.
double coveredShare(const SensorModel& model, const PointCloud& scan, const Pose& mount)
{
    constexpr int columns = 72, rows = 8;
    const SensorFrame frame = frameOf(mount, scan.origin);
    std::bitset<size_t(columns) * rows> covered;
    for (std::int64_t i = 0; i < scan.size; ++i) {
        if (!scan.isValid(i))
            continue;
        const Angles angles = anglesOf(frame(scan.arrays()[i]));
        const double down = (model.fovUpDeg - 180 * angles.elevation) / (model.fovUpDeg - model.fovDownDeg);
        covered.set(clampedFloor(float(down * rows), rows) * columns +
                    clampedFloor((1 + angles.azimuth) * columns / 2, columns));
    }
    return std::clamp(double(covered.count()) / double(covered.size()) * 360 / model.spanDeg(), 1.0 / columns,
                      1.0);
}

// An observer must not see through the gaps between its own points. So fitted even rows are made coarse
// enough for about two points to fall in each pixel.
SensorModel observerModel(const FittedSensor& sensor, const ImageOptions& options, const PointCloud& scan,
                          const Pose& mount)
{
    constexpr double pixelsPerPoint = 0.5;
    constexpr int fewestColumns = 8;
    SensorModel model = sensor.model;
    model.outside = Outside::Drop;
    model.layers = 1;
    dropPhases(model);
    if (model.beams.empty() && !options.sensor && !options.width && !options.height) {
        const double scale =
            std::min(1.0, std::sqrt(pixelsPerPoint * double(sensor.typicalPoints) /
                                    (double(model.pixels()) * coveredShare(model, scan, mount))));
        model.width = std::max(fewestColumns, int(model.width * scale));
        model.height = std::max(1, int(model.height * scale));
    }
    return model;
}

} // namespace

ObserverSensor fitObserverSensor(const ScanSource& scans, const ImageOptions& options,
                                 const Progress& progress)
{
    const std::vector<PointCloud> samples = samplesOf(scans, progress);
    const PointCloud& sample = samples.front();
    const Pose mount = mountOf(samples);
    const ScanSource mounted = mount == Pose() ? scans : seenFrom(scans, mount);
    FittedSensor sensor = fitObservers(mounted, options, progress);
    if (mount != Pose())
        sensor.notes.push_back(fmt::format("the scans show the sensor at {:.2f}, {:.2f}, {:.2f} in their "
                                           "frame, so rays are followed from there",
                                           mount.position.x, mount.position.y, mount.position.z));
    return {mounted, observerModel(sensor, options, sample, mount), sceneScaleOf(sample), sensor.notes};
}

} // namespace rangeloom
