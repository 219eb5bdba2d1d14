#include "pipeline/scans/ScanFrame.h"

#include "core/Error.h"
#include "core/Limits.h"
#include "pipeline/scans/FrameEvidence.h"

#include <set>

namespace rangeloom {
namespace {

using ReadScan = std::function<PointCloud(std::int64_t)>;

constexpr double mostInAScan = 0.1; // of its points are behind another, as its sensor sees them

// The frame under which some measure is clearly less: by `factor`, and by `noise` on top of that.
std::optional<ScanFrame> clearlyLess(double ifSensor, double ifWorld, double factor, double noise)
{
    if (factor * ifSensor + noise < ifWorld)
        return ScanFrame::Sensor;
    if (factor * ifWorld + noise < ifSensor)
        return ScanFrame::World;
    return std::nullopt;
}

// A scan's points crowd around its sensor.
std::optional<ScanFrame> frameByDistance(const PointCloud& scan, const Pose& viewpoint)
{
    constexpr double clearlyNearer = 1.5; // a scan with more on one side than the other stays well below this
    return clearlyLess(typicalDistanceM(scan, {}), typicalDistanceM(scan, positionOf(viewpoint)),
                       clearlyNearer, 0);
}

std::optional<ScanFrame> frameByOcclusion(const PointCloud& scan, const Pose& viewpoint)
{
    constexpr double clearlyFewer = 3, edgeShare = 0.03; // some pixels always straddle the edge of an object
    const double atOrigin = occludedShare(scan, {}), atViewpoint = occludedShare(scan, positionOf(viewpoint));
    const auto frame = clearlyLess(atOrigin, atViewpoint, clearlyFewer, edgeShare);
    return std::min(atOrigin, atViewpoint) > mostInAScan ? std::nullopt : frame;
}

// Rings tell apart places that are only a step apart. From far away, all points have about one elevation, and
// any rings would fit: so a place that the points do not crowd around does not count.
std::optional<ScanFrame> frameByRings(const PointCloud& scan, const Pose& viewpoint)
{
    constexpr double noSweepDeg = 1;      // twice the residual at which a sweep is no longer recognised
    constexpr double clearlyBetter = 4;   // times the residual
    constexpr double roundingDeg = 0.005; // residuals below this are all as good
    const std::optional<ScanFrame> nearer = frameByDistance(scan, viewpoint);
    const auto residualIf = [&](ScanFrame frame, const Pose& sensor) {
        return nearer.value_or(frame) == frame ? ringResidualDeg(scan, sensor).value_or(noSweepDeg)
                                               : noSweepDeg;
    };
    return clearlyLess(residualIf(ScanFrame::Sensor, {}), residualIf(ScanFrame::World, viewpoint),
                       clearlyBetter, roundingDeg);
}

// The scan whose viewpoint is about `wantedM` from that of scan `first`.
std::int64_t partnerOf(const std::vector<Pose>& viewpoints, std::int64_t first, double wantedM)
{
    const auto miss = [&](const Pose& other) {
        const double movedM = motionBetweenM(viewpoints[first], other);
        return movedM > 0 ? std::abs(std::log(movedM / wantedM)) : INFINITY;
    };
    const auto isBetter = [&](const Pose& a, const Pose& b) { return miss(a) < miss(b); };
    return std::min_element(viewpoints.begin(), viewpoints.end(), isBetter) - viewpoints.begin();
}

// Under the right reading, two scans of one place agree. This also settles a turn on the spot.
std::optional<ScanFrame> frameByAgreement(const std::vector<Pose>& viewpoints, const ReadScan& read,
                                          const std::vector<std::int64_t>& sample)
{
    constexpr double clearlyFewer = 1.3, chanceShare = 0.035; // no two scans hit the very same spots
    constexpr double apartM = 4; // enough to show, while the two scans still see the same things
    double asStored = 0, whenPosed = 0;
    for (const std::int64_t first : sample) {
        const std::int64_t second = partnerOf(viewpoints, first, apartM);
        const glm::dvec3 place = positionOf(viewpoints[first]);
        try {
            const PointCloud a = read(first), b = read(second);
            asStored += disagreeingShare(a, b, place);
            whenPosed += disagreeingShare(a.transformed(viewpoints[first], originNear(place)),
                                          b.transformed(viewpoints[second], originNear(place)), place);
        } catch (const FileError&) { // reported when the scan is used
            continue;
        }
    }
    return clearlyLess(whenPosed, asStored, clearlyFewer, chanceShare * double(sample.size()));
}

// How far the middle of the points shifts, relative to the sensor, between two scans. Under the right reading
// it goes along with the sensor.
struct Drift {
    double ifSensorM = 0, ifWorldM = 0;
};

Drift driftOf(const std::vector<Pose>& viewpoints, const ReadScan& read, std::int64_t first)
try {
    const std::int64_t second = partnerOf(viewpoints, first, limits::distanceM);
    const Pose &poseA = viewpoints[first], &poseB = viewpoints[second];
    const glm::dvec3 a = centroidOf(read(first)), b = centroidOf(read(second));
    return {glm::distance(rotationOf(poseA) * a, rotationOf(poseB) * b),
            glm::distance(a - positionOf(poseA), b - positionOf(poseB))};
} catch (const FileError&) { // reported when the scan is used
    return {};
}

// A few scans that have a viewpoint. The farther it lies from the origin, the more the two readings differ,
// so the farthest comes first.
std::vector<std::int64_t> sampleOf(const std::vector<Pose>& viewpoints)
{
    constexpr size_t mostAsked = 4;
    std::vector<std::int64_t> order, sample;
    for (std::int64_t i = 0; i < std::ssize(viewpoints); ++i) {
        if (viewpoints[i] != Pose())
            order.push_back(i);
    }
    std::stable_sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) {
        return distanceBetween(viewpoints[a], {}) > distanceBetween(viewpoints[b], {});
    });
    for (size_t k = 0; k < order.size(); k += order.size() / mostAsked + 1)
        sample.push_back(order[k]);
    return sample;
}

} // namespace

std::optional<ScanFrame> frameOfScan(const PointCloud& scan)
{
    const Pose viewpoint = scan.viewpoint.value_or(Pose());
    // A cloud that Rangeloom made from an image has an index, and its viewpoint is where that image was
    // taken.
    if (viewpoint == Pose() || scan.size > limits::sweepPoints || findField(scan.fields, "index"))
        return std::nullopt;
    const std::optional<ScanFrame> byOcclusion = frameByOcclusion(scan, viewpoint);
    return byOcclusion ? byOcclusion : frameByRings(scan, viewpoint);
}

bool looksLikeScanFromOrigin(const PointCloud& scan)
{
    return occludedShare(scan, {}) <= mostInAScan &&
           frameByDistance(scan, {.position = centroidOf(scan)}) != ScanFrame::World;
}

std::optional<ScanFrame> frameOfScans(const std::vector<Pose>& viewpoints, const ReadScan& read)
{
    const std::vector<std::int64_t> sample = sampleOf(viewpoints);
    std::multiset<ScanFrame> byScans;
    std::optional<PointCloud> farthest;
    for (const std::int64_t index : sample) {
        try {
            const PointCloud scan = read(index);
            if (const auto frame = frameOfScan(scan))
                byScans.insert(*frame);
            farthest = farthest.value_or(scan);
        } catch (const FileError&) { // reported when the scan is used
            continue;
        }
    }
    if (byScans.contains(ScanFrame::Sensor) && byScans.contains(ScanFrame::World))
        return std::nullopt;
    if (2 * byScans.size() >= sample.size() && !byScans.empty())
        return *byScans.begin();

    // A viewpoint that never moves is where the sensor is mounted.
    const bool travels =
        std::adjacent_find(viewpoints.begin(), viewpoints.end(), std::not_equal_to()) != viewpoints.end();
    const ScanFrame otherwise = byScans.empty() ? ScanFrame::World : *byScans.begin();
    if (!travels || !farthest)
        return otherwise;
    if (const auto frame = frameByDistance(*farthest, farthest->viewpoint.value_or(Pose())))
        return frame;
    // Along a featureless corridor, scans agree whichever way they are read, and only the drift tells.
    constexpr double farLess = 10, noiseM = 0.05;
    const Drift drift = driftOf(viewpoints, read, sample[0]);
    if (const auto frame = clearlyLess(drift.ifSensorM, drift.ifWorldM, farLess, noiseM))
        return frame;
    if (const auto frame = frameByAgreement(viewpoints, read, sample))
        return frame;
    return clearlyLess(drift.ifSensorM, drift.ifWorldM, 1, 0).value_or(otherwise);
}

} // namespace rangeloom
