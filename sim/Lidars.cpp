#include "sim/Lidars.h"

#include "sim/Street.h"

namespace rangeloom {
namespace {

struct RayPattern {
    int beams, firings;
    double topDeg, bottomDeg;
};

// In the order of Lidar.
constexpr std::array<RayPattern, settings::lidar.names.size()> rayPatterns{{{64, 1920, 2, -24.8},
                                                                            {16, 1800, 15, -15},
                                                                            {32, 2160, 10.67, -30.67},
                                                                            {64, 1024, 22.5, -22.5},
                                                                            {128, 1024, 22.5, -22.5},
                                                                            {128, 1024, 89, 0},
                                                                            {1, 20'000, 52, -7},
                                                                            {1, 24'000, 35, -35}}};

// From -1 to 1 half turns. Rates with no common measure make a pattern that never repeats.
float phaseAt(double halfTurns)
{
    return float(std::fmod(halfTurns, 2.0) - 1);
}

} // namespace

std::int64_t raysPerScan(Lidar lidar)
{
    const RayPattern& pattern = rayPatterns[size_t(lidar)];
    return std::int64_t(pattern.beams) * pattern.firings;
}

Vec3 rayOf(Lidar lidar, std::int64_t scan, std::int64_t ray)
{
    const RayPattern& pattern = rayPatterns[size_t(lidar)];
    const double spanDeg = pattern.bottomDeg - pattern.topDeg;
    const double scans = double(scan) + double(ray) / pattern.firings; // the time
    if (lidar == Lidar::Mid360) {                                      // it nods while it turns
        const double nod = (1 + sinHalfTurns(phaseAt(scans * 257 * std::sqrt(2.0)))) / 2;
        return directionOf(phaseAt(scans * 16 * std::sqrt(3.0)),
                           float((pattern.topDeg + spanDeg * nod) / 180));
    }
    if (lidar == Lidar::Avia) { // two prisms that turn against each other draw a rosette
        const float first = phaseAt(scans * 103 * std::sqrt(2.0)),
                    second = phaseAt(scans * 53 * std::sqrt(3.0));
        const auto radius = float(pattern.topDeg / 360);
        return directionOf(radius * (cosHalfTurns(first) + cosHalfTurns(second)),
                           radius * (sinHalfTurns(first) - sinHalfTurns(second)));
    }
    const std::int64_t beam = ray / pattern.firings;
    const double elevationDeg = pattern.topDeg + spanDeg * double(beam) / (pattern.beams - 1);
    return directionOf(2 * (float(ray % pattern.firings) + 0.5f) / float(pattern.firings),
                       float(elevationDeg / 180));
}

} // namespace rangeloom
