#include "pipeline/scans/ScanFrame.h"

#include "sensor/Sweep.h"

#include <set>

namespace rangeloom {
namespace {

double ringResidualDeg(const PointCloud& scan, const Pose& sensor)
{
    constexpr double noSweepDeg = 1; // twice the residual at which a sweep is no longer recognised
    const std::optional<Sweep> sweep = findSweep(scan, sensor, RingField::IfItFits);
    return sweep ? sweep->residualDeg : noSweepDeg;
}

// A scan's points crowd around its sensor. The logarithm lets the near ones decide.
ScanFrame frameByDistance(const PointCloud& scan, const Pose& viewpoint)
{
    constexpr double nearestM = 0.1;
    double fromOrigin = 0, fromViewpoint = 0;
    for (std::int64_t i = 0; i < scan.size; ++i) {
        if (scan.isValid(i)) {
            fromOrigin += std::log(nearestM + glm::length(scan.point(i)));
            fromViewpoint += std::log(nearestM + glm::distance(scan.point(i), positionOf(viewpoint)));
        }
    }
    return fromOrigin < fromViewpoint ? ScanFrame::Sensor : ScanFrame::World;
}

} // namespace

std::optional<ScanFrame> frameByRings(const PointCloud& scan)
{
    // A cloud that Rangeloom made from an image has an index, and its viewpoint is where that image was
    // taken.
    if (!scan.viewpoint || findField(scan.fields, "index"))
        return std::nullopt;
    constexpr double clearlyBetter = 4;   // times the residual
    constexpr double roundingDeg = 0.005; // residuals below this are all as good
    const double atOrigin = ringResidualDeg(scan, Pose()),
                 atViewpoint = ringResidualDeg(scan, *scan.viewpoint);
    if (clearlyBetter * atOrigin + roundingDeg < atViewpoint)
        return ScanFrame::Sensor;
    if (clearlyBetter * atViewpoint + roundingDeg < atOrigin)
        return ScanFrame::World;
    return std::nullopt;
}

std::optional<ScanFrame> frameOfScans(const std::vector<Pose>& viewpoints,
                                      const std::function<PointCloud(std::int64_t)>& read)
{
    // The farther a viewpoint lies from the origin, the more the two readings differ.
    std::vector<std::int64_t> order;
    for (std::int64_t i = 0; i < std::ssize(viewpoints); ++i) {
        if (viewpoints[i] != Pose())
            order.push_back(i);
    }
    std::stable_sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) {
        return distanceBetween(viewpoints[a], {}) > distanceBetween(viewpoints[b], {});
    });

    constexpr size_t mostAsked = 4;
    std::set<ScanFrame> byRings;
    std::optional<ScanFrame> byDistance;
    for (size_t k = 0; k < order.size(); k += order.size() / mostAsked + 1) {
        try {
            const PointCloud scan = read(order[k]);
            if (const auto frame = frameByRings(scan))
                byRings.insert(*frame);
            if (!byDistance)
                byDistance = frameByDistance(scan, viewpoints[order[k]]);
        } catch (const FileError&) { // reported when the scan is used
            continue;
        }
    }
    if (!byRings.empty())
        return byRings.size() == 1 ? std::optional(*byRings.begin()) : std::nullopt;
    // A viewpoint that never moves is where the sensor is mounted.
    const bool travels =
        std::adjacent_find(viewpoints.begin(), viewpoints.end(), std::not_equal_to()) != viewpoints.end();
    return travels ? byDistance.value_or(ScanFrame::World) : ScanFrame::World;
}

} // namespace rangeloom
