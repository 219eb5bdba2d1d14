#include "pipeline/cleaning/ObserverSensor.h"

#include "gpu/alignment/SurfaceBuilder.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/image/ViewPlanner.h"

#include <bitset>

namespace rangeloom {
namespace {

// The sensor's pose in the frame that a scan takes for the sensor's.
Pose mountOf(const PointCloud& scan)
{
    const auto cpu = makeCpuBackend();
    LoadedCloud cloud(*cpu);
    cloud.load(scan);
    const ViewPlan plan = ViewPlanner(cloud).plan({});
    if (plan.movesSensor() || !plan.model.beams.empty())
        return plan.movesSensor() ? plan.pose : Pose();
    return {.position = {0, 0, SurfaceLayout::of(scan).grid.eyeZ}};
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
    std::bitset<columns * rows> covered;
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
    const PointCloud sample =
        inSensorFrame(scans.whole().read(scans.whole().size() / 2, Labels::Skip, progress.quiet()));
    const Pose mount = mountOf(sample);
    const ScanSource mounted = mount == Pose() ? scans : seenFrom(scans, mount);
    FittedSensor sensor = fitObservers(mounted, options, progress);
    if (mount != Pose())
        sensor.notes.push_back(fmt::format("the scans show the sensor at {:.2f}, {:.2f}, {:.2f} in their "
                                           "frame, so rays are followed from there",
                                           mount.position.x, mount.position.y, mount.position.z));
    return {mounted, observerModel(sensor, options, sample, mount), sensor.notes};
}

} // namespace rangeloom
