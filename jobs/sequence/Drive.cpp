#include "jobs/sequence/Drive.h"

#include "core/Simd.h"
#include "gpu/Lenses.h"
#include "gpu/StreetLayout.h"
#include "io/CloudFile.h"
#include "io/Labels.h"
#include "io/Poses.h"

#include <glm/trigonometric.hpp>

namespace rl {
namespace {

constexpr int beams = 64, firings = 1920;
constexpr double topDeg = 2, bottomDeg = -24.8, periodS = 0.1, speedMps = 10;
constexpr float rangeM = 80;

// Nearly normal, with a standard deviation of 1.
double bell(std::uint64_t bits)
{
    return 2.0 * (uniform(bits, 0) + uniform(bits, 1) + uniform(bits, 2) - 1.5);
}

StreetPlan planOf(const DriveSpec& spec, std::int64_t scan)
{
    return {spec.seed, spec.gradeDeg, spec.traffic ? std::optional(double(scan) * periodS) : std::nullopt};
}

Pose truePose(const DriveSpec& spec, std::int64_t scan)
{
    const StreetPlan plan = planOf(spec, scan);
    const double x = double(scan) * periodS * speedMps, weave = x / 17;
    const double climb = std::atan(plan.groundZ(x + 0.5) - plan.groundZ(x - 0.5));
    return Pose::fromEuler(
        {x, 0.4 * std::sin(weave), plan.groundZ(x) + Street::sensorHeightM},
        {0.3 * std::sin(x / 5), -glm::degrees(climb), glm::degrees(0.4 / 17 * std::cos(weave))});
}

Pose measuredPose(const DriveSpec& spec, std::int64_t scan)
{
    const auto noise = [&, seed = scramble(~spec.seed, scan)](int first) {
        return glm::dvec3(bell(scramble(seed, first)), bell(scramble(seed, first + 1)),
                          bell(scramble(seed, first + 2)));
    };
    return truePose(spec, scan) *
           Pose::fromEuler(spec.positionNoiseM * noise(0), spec.angleNoiseDeg * noise(3));
}

// Ring after ring from the top, as KITTI stores them. Rays that meet nothing leave no point.
PointCloud scanAt(const DriveSpec& spec, std::int64_t scan)
{
    const Pose pose = truePose(spec, scan);
    const StreetLayout layout(planOf(spec, scan), float(pose.position.x) - rangeM,
                              float(pose.position.x) + rangeM);

    const std::uint64_t seed = scramble(spec.seed, scan);

    PointCloud rays = PointCloud::withSize(std::int64_t(beams) * firings);
    rays.fields = {Field::make<float>("intensity", rays.size),
                   Field::make<std::uint16_t>("label", rays.size)};
    parallelChunks(rays.size, firings, [&](std::int64_t first, std::int64_t end) {
        const double elevationDeg = topDeg + (bottomDeg - topDeg) * double(first) / firings / (beams - 1);
        vectorised([&] {
            for (std::int64_t i = first; i < end; ++i) {
                const Vec3 d =
                    directionOf(2 * (float(i - first) + 0.5f) / firings, float(elevationDeg / 180));
                const glm::dvec3 direction(d.x, d.y, d.z);
                const Echo echo = castRay(layout.street(), narrow(pose.position),
                                          narrow(pose.rotation * direction), rangeM, scramble(seed, 2 * i));
                rays.setPoint(i, direction *
                                     (echo.range < rangeM
                                          ? echo.range + spec.rangeNoiseM * bell(scramble(seed, 2 * i + 1))
                                          : NAN));
                rays.fields[0].data<float>()[i] = echo.intensity;
                rays.fields[1].data<std::uint16_t>()[i] = echo.label;
            }
        });
    });
    return rays.gathered(indicesWhere(rays.size, [&](std::int64_t i) { return rays.isValid(i); }));
}

} // namespace

Sequence simulateDrive(const DriveSpec& spec)
{
    Sequence drive;
    drive.name = fmt::format("simulated drive, seed {}", spec.seed);
    for (std::int64_t scan = 0; scan < spec.scans; ++scan) {
        drive.scanNames.push_back(fmt::format("{:06}", scan));
        drive.poses.push_back(measuredPose(spec, scan));
    }
    drive.read = [spec](std::int64_t scan) { return scanAt(spec, scan); };
    drive.simulated = true;
    return drive;
}

void saveDrive(const Sequence& drive, const Path& folder, const Progress& progress)
{
    if (std::filesystem::exists(folder) && !std::filesystem::is_empty(folder))
        throw FileError(
            folder, "it is not empty; a drive is saved in a new folder, so that no real scan is replaced");
    prepareFolder(folder / "velodyne");
    prepareFolder(folder / "labels");
    std::atomic<std::int64_t> done = 0;
    parallelEach(drive.size(), [&](std::int64_t i) {
        const PointCloud scan = drive.read(i);
        const Field labels = findField(scan.fields, "label")->converted(Scalar::of<std::uint32_t>());
        writeCloud(folder / "velodyne" / fmt::format("{:06}.bin", i), scan.toTable());
        writeLabels(folder / "labels" / fmt::format("{:06}.label", i), {labels.storage, labels.rows});
        progress.step("Saving the drive", double(++done), double(drive.size()));
    });
    // KITTI's poses are those of a camera, with x right, y down and z forward.
    const Pose toCamera = Pose::fromRows({0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0});
    std::string poses, times;
    for (std::int64_t i = 0; i < drive.size(); ++i) {
        poses += kittiPoseLine(toCamera * drive.poses[i] * toCamera.inverse());
        times += fmt::format("{:.6f}\n", double(i) * periodS);
    }
    std::string calibration;
    for (int camera = 0; camera < 4; ++camera)
        calibration += fmt::format("P{}: {}", camera, kittiPoseLine({}));
    writeText(folder / "calib.txt", calibration + "Tr: " + kittiPoseLine(toCamera));
    writeText(folder / "times.txt", times);
    writeText(folder / "poses.txt", poses);
}

} // namespace rl
