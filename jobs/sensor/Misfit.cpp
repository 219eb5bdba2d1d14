#include "jobs/sensor/Misfit.h"

#include "jobs/sensor/BeamFit.h"

#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace rl {

std::optional<std::string> describeMisfit(const PointCloud& cloud, const Pose& sensor,
                                          const SensorModel& model, const std::string& name)
{
    constexpr std::int64_t samples = 4001;
    const Pose toSensor = sensor.inverse();
    double top = -90, bottom = 90, count = 0, beyond = 0;
    std::vector<double> offBeamDeg;
    for (std::int64_t k = 0; k < std::min(samples, cloud.size); ++k) {
        // A golden-ratio walk cannot fall in step with the firing order.
        const glm::dvec3 p =
            toSensor *
            cloud.point(cloud.size <= samples
                            ? k
                            : std::int64_t(std::fmod(double(k) * 0.6180339887, 1) * double(cloud.size)));
        if (!(glm::length(p) > model.minRangeM && glm::length(p) < model.maxRangeM))
            continue;
        const double rho = std::hypot(p.x, p.y), elevation = glm::degrees(std::atan2(p.z, rho));
        top = std::max(top, elevation);
        bottom = std::min(bottom, elevation);
        ++count;
        beyond += elevation > model.fovUpDeg || elevation < model.fovDownDeg;
        if (k % 16 == 0 && !model.beams.empty()) {
            double& off = offBeamDeg.emplace_back(180);
            for (const Beam& beam : model.beams)
                off = std::min(off, std::abs(beam.elevationDegAt(rho) - elevation));
        }
    }
    const double spanDeg = model.fovUpDeg - model.fovDownDeg;
    const std::string spans =
        fmt::format("{} spans {:+.1f}° to {:+.1f}°, and the points {:+.1f}° to {:+.1f}°", name,
                    model.fovUpDeg, model.fovDownDeg, top, bottom);
    if (beyond > 0.02 * count) {
        return fmt::format("the sensor does not fit: {}; {:.0f}% of them are outside the view{}", spans,
                           100 * beyond / count,
                           model.outside == Outside::Clamp ? ", and clamped into its edge rows" : "");
    }
    if (count > 100 && top - bottom < 0.6 * spanDeg)
        return fmt::format("the sensor may not fit: {}, so many rows stay empty", spans);
    if (cloud.size <= limits::sweepPoints && median(offBeamDeg) > 0.1 * spanDeg / model.height)
        return fmt::format("the sensor may not fit: the points lie {:.2f}° from its beams, at the median; {}",
                           median(offBeamDeg), spans);
    return {};
}

} // namespace rl
