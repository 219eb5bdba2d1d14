#include "sim/Drive.h"

#include "core/Parallel.h"
#include "core/Simd.h"
#include "sim/Lidars.h"
#include "sim/StreetLayout.h"

#include <glm/trigonometric.hpp>

namespace rangeloom {
namespace {

constexpr float rangeM = 80;

// Nearly normal, with a standard deviation of 1.
double gaussian(std::uint64_t bits)
{
    return 2.0 * (uniform(bits, 0) + uniform(bits, 1) + uniform(bits, 2) - 1.5);
}

StreetPlan planOf(const DriveSpec& spec, std::int64_t scan)
{
    return {spec.seed, spec.site == Site::Room ? 0 : spec.gradeDeg,
            spec.traffic ? std::optional(double(scan) * driveScanPeriodS) : std::nullopt, spec.site};
}

// It weaves down the middle of the road.
Pose carAt(const StreetPlan& plan, double x)
{
    const double weave = x / 17;
    const double climb = std::atan(plan.groundZ(x + 0.5) - plan.groundZ(x - 0.5));
    return Pose::fromEuler(
        {x, 0.4 * std::sin(weave), plan.groundZ(x) + Street::sensorHeightM},
        {0.3 * std::sin(x / 5), -glm::degrees(climb), glm::degrees(0.4 / 17 * std::cos(weave))});
}

// It goes to and fro along the room's aisle, swaying as if it were held in a hand.
Pose handAt(const StreetPlan& plan, double walkedM)
{
    constexpr double turnM = 5, heightM = 1;
    return Pose::fromEuler(
        {-turnM * std::cos(walkedM / turnM), 0.2 * std::sin(walkedM), plan.groundZ(0) + heightM},
        {3 * std::sin(2.3 * walkedM), 4 * std::sin(1.7 * walkedM), 25 * std::sin(0.6 * walkedM)});
}

} // namespace

std::uint64_t DriveSpec::checksum() const
{
    std::uint64_t sum = seed;
    for (const double value :
         {double(traffic), double(site), double(lidar), mountDeg.x, mountDeg.y, mountDeg.z,
          speedMps.value_or(-1), gradeDeg, rangeNoiseM, positionNoiseM, angleNoiseDeg})
        sum = hashBits(sum, bitCast<std::uint64_t>(value));
    return sum;
}

Pose trueDrivePose(const DriveSpec& spec, std::int64_t scan)
{
    const bool isIndoors = spec.site == Site::Room;
    const double wayM = double(scan) * driveScanPeriodS * spec.speedMps.value_or(isIndoors ? 0.8 : 10);
    return (isIndoors ? handAt : carAt)(planOf(spec, scan), wayM) * Pose::fromEuler({}, spec.mountDeg);
}

Pose drivePose(const DriveSpec& spec, std::int64_t scan)
{
    const auto noise = [&, seed = hashBits(~spec.seed, scan)](int first) {
        return glm::dvec3(gaussian(hashBits(seed, first)), gaussian(hashBits(seed, first + 1)),
                          gaussian(hashBits(seed, first + 2)));
    };
    return trueDrivePose(spec, scan) *
           Pose::fromEuler(spec.positionNoiseM * noise(0), spec.angleNoiseDeg * noise(3));
}

PointCloud driveScan(const DriveSpec& spec, std::int64_t scan)
{
    const Pose pose = trueDrivePose(spec, scan);
    const StreetLayout layout(planOf(spec, scan), float(pose.position.x) - rangeM,
                              float(pose.position.x) + rangeM);
    const std::uint64_t seed = hashBits(spec.seed, scan);

    PointCloud rays = PointCloud::withSize(raysPerScan(spec.lidar));
    rays.fields = {Field::make<float>("intensity", rays.size),
                   Field::make<std::uint16_t>("label", rays.size)};
    parallelChunks(rays.size, 2048, [&](std::int64_t first, std::int64_t end) {
        vectorised([&] {
            for (std::int64_t i = first; i < end; ++i) {
                const Vec3 d = rayOf(spec.lidar, scan, i);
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
