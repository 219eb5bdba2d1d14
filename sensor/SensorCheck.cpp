#include "sensor/SensorCheck.h"

#include "core/Limits.h"
#include "core/Median.h"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace rangeloom {

std::optional<std::string> checkSensor(const PointCloud& cloud, const Pose& sensor, const SensorModel& model,
                                       const std::string& name)
{
    constexpr std::int64_t samples = 4001;
    constexpr double mostOutsideShare = 0.02; // published presets clip about this much of their own data
    constexpr double leastSpanShare = 0.6;    // of the view; an open field fills over half of it
    constexpr double mostOffBeamRows = 0.1;   // a sensor's own points lie closer to its beams
    constexpr double fewestToJudgeSpan = 100;
    const Pose toSensor = sensor.inverse();
    double top = -90, bottom = 90, count = 0, beyond = 0;
    std::vector<double> offBeamDeg;
    for (std::int64_t k = 0; k < std::min(samples, cloud.size); ++k) {
        // Steps of the golden ratio sample every beam, whatever the firing order.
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
    if (beyond > mostOutsideShare * count) {
        return fmt::format("the sensor does not fit: {}; {:.0f}% of them are outside the view{}", spans,
                           100 * beyond / count,
                           model.outside == Outside::Clamp ? ", and clamped into its edge rows" : "");
    }
    if (count > fewestToJudgeSpan && top - bottom < leastSpanShare * spanDeg)
        return fmt::format("the sensor may not fit: {}, so many rows stay empty", spans);
    if (cloud.size <= limits::sweepPoints && median(offBeamDeg) > mostOffBeamRows * spanDeg / model.height)
        return fmt::format("the sensor may not fit: the points lie {:.2f}° from its beams, at the median; {}",
                           median(offBeamDeg), spans);
    return {};
}

} // namespace rangeloom
