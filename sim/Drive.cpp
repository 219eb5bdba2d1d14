#include "sim/Drive.h"

#include "core/Parallel.h"
#include "core/Simd.h"
#include "sim/StreetLayout.h"

#include <glm/trigonometric.hpp>

namespace rangeloom {
namespace {

constexpr int beams = 64, firings = 1920;
constexpr double topDeg = 2, bottomDeg = -24.8, speedMps = 10;
constexpr float rangeM = 80;

// Nearly normal, with a standard deviation of 1.
double gaussian(std::uint64_t bits)
{
    return 2.0 * (uniform(bits, 0) + uniform(bits, 1) + uniform(bits, 2) - 1.5);
}

StreetPlan planOf(const DriveSpec& spec, std::int64_t scan)
{
    return {spec.seed, spec.gradeDeg,
            spec.traffic ? std::optional(double(scan) * driveScanPeriodS) : std::nullopt};
}

Pose truePose(const DriveSpec& spec, std::int64_t scan)
{
    const StreetPlan plan = planOf(spec, scan);
    const double x = double(scan) * driveScanPeriodS * speedMps, weave = x / 17;
    const double climb = std::atan(plan.groundZ(x + 0.5) - plan.groundZ(x - 0.5));
    return Pose::fromEuler(
        {x, 0.4 * std::sin(weave), plan.groundZ(x) + Street::sensorHeightM},
        {0.3 * std::sin(x / 5), -glm::degrees(climb), glm::degrees(0.4 / 17 * std::cos(weave))});
}

} // namespace

Pose drivePose(const DriveSpec& spec, std::int64_t scan)
{
    const auto noise = [&, seed = hashBits(~spec.seed, scan)](int first) {
        return glm::dvec3(gaussian(hashBits(seed, first)), gaussian(hashBits(seed, first + 1)),
                          gaussian(hashBits(seed, first + 2)));
    };
    return truePose(spec, scan) *
           Pose::fromEuler(spec.positionNoiseM * noise(0), spec.angleNoiseDeg * noise(3));
}

PointCloud driveScan(const DriveSpec& spec, std::int64_t scan)
{
    const Pose pose = truePose(spec, scan);
    const StreetLayout layout(planOf(spec, scan), float(pose.position.x) - rangeM,
                              float(pose.position.x) + rangeM);
    const std::uint64_t seed = hashBits(spec.seed, scan);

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
                const RayHit hit =
                    castRay(layout.street(), toFloat(pose.position), toFloat(rotationOf(pose) * direction),
                            rangeM, hashBits(seed, 2 * i));
                rays.setPoint(i, direction *
                                     (hit.range < rangeM
                                          ? hit.range + spec.rangeNoiseM * gaussian(hashBits(seed, 2 * i + 1))
                                          : NAN));
                rays.fields[0].data<float>()[i] = hit.intensity;
                rays.fields[1].data<std::uint16_t>()[i] = hit.label;
            }
        });
    });
    return rays.gathered(indicesWhere(rays.size, [&](std::int64_t i) { return rays.isValid(i); }));
}

} // namespace rangeloom
