#include "sensor/LocateSweep.h"

#include "core/Limits.h"
#include "sensor/RingPieces.h"

#include <glm/trigonometric.hpp>

namespace rangeloom {
namespace {

constexpr double highestBeamOriginM = 0.25; // KITTI's beams start up to 0.21 m above its origin

// So that the numbers which are reported give this very pose again.
Pose roundedPose(const Pose& pose)
{
    const auto rounded = [](const Vector3& v) { return glm::round(toGlm(v) * 1000.0) / 1000.0 + 0.0; };
    return Pose::fromEuler(rounded(pose.position), rounded(pose.rollPitchYawDeg()));
}

double tiltDegBetween(const Pose& a, const Pose& b)
{
    return glm::degrees(glm::length(glm::cross(toGlm(a.axes[2]), toGlm(b.axes[2]))));
}

bool isRaised(const Sweep& sweep)
{
    return std::abs(sweep.typicalOffsetM()) > highestBeamOriginM;
}

// Rings that motion correction has bent, and that only the order of the points shows, are left as they are: a
// search would cost time in every scan of a KITTI sequence.
bool needsNoSearch(const Sweep& sweep)
{
    constexpr double sharp = 0.05, bentByMotionDeg = 0.2, apart = 1.5;
    return !isRaised(sweep) &&
           (sweep.source == RingSource::Order ? sweep.residualDeg < bentByMotionDeg && sweep.blur() < apart
                                              : sweep.isRaw() && sweep.blur() < sharp);
}

// A sweep that was corrected for motion fits the middle of its track a few times better than its own origin,
// and its ranges must still be measured from there.
bool isFarBetter(const Sweep& found, const std::optional<Sweep>& before)
{
    constexpr double mostBlur = 1, ifRaw = 3, ifNotRaw = 8, asGood = 1.5;
    const bool isSweep = found.beams.size() > 2 && found.blur() < mostBlur &&
                         found.residualDeg < blurredDeg &&
                         (found.firesEvenly() || (found.isRaw() && found.steps.spacing() == Spacing::Uneven));
    if (!isSweep || !before)
        return isSweep;
    constexpr double leastShiftM = 0.02, leastTiltDeg = 0.05;
    if (distanceBetween(found.pose, before->pose) < leastShiftM &&
        tiltDegBetween(found.pose, before->pose) < leastTiltDeg)
        return false;
    if (isRaised(*before) && !isRaised(found))
        return found.blur() < asGood * before->blur();
    return (found.isRaw() ? ifRaw : ifNotRaw) * found.blur() < before->blur();
}

std::optional<Sweep> sweepAboutCones(const PointCloud& cloud, const std::vector<RingPiece>& pieces,
                                     const std::vector<Pose>& starts, double minRangeM)
{
    const auto about = [&](const std::optional<Pose>& pose) {
        return pose ? findSweep(cloud, roundedPose(*pose), RingField::IfItFits, minRangeM) : std::nullopt;
    };
    std::optional<Sweep> sweep = about(fitCones(pieces, starts));
    // Its own rings are better pieces than any that were guessed, or that held the beams of two sensors.
    if (sweep &&
        (sweep->isStacked || sweep->source == RingSource::Order || sweep->source == RingSource::Elevations)) {
        if (auto better = about(fitCones(piecesOfSweep(cloud, *sweep), {sweep->pose}));
            better && better->blur() < sweep->blur())
            return better;
    }
    return sweep;
}

} // namespace

std::optional<Sweep> locateSweep(const PointCloud& cloud, const Pose& stored, double minRangeM)
{
    constexpr std::int64_t fewestPoints = 200;
    constexpr double nearlyRightDeg = 0.1; // of a residual: the sensor is then close to the stored pose
    std::optional<Sweep> asStored = findSweep(cloud, stored, RingField::IfItFits, minRangeM);
    if (cloud.size < fewestPoints || cloud.size > limits::sweepPoints ||
        (asStored && needsNoSearch(*asStored)))
        return asStored;
    if (asStored && !isRaised(*asStored) && asStored->residualDeg < nearlyRightDeg && asStored->blur() < 1) {
        const auto found = sweepAboutCones(cloud, piecesOfSweep(cloud, *asStored), {stored}, minRangeM);
        return found && isFarBetter(*found, asStored) ? found : asStored;
    }

    std::vector<RingLabels> labels = statedRingLabels(cloud);
    std::vector<std::function<std::vector<RingPiece>()>> ways;
    ways.reserve(labels.size());
    for (const RingLabels& each : labels)
        ways.emplace_back([&] { return piecesOfLabels(cloud, each); });
    if (!asStored || labels.empty()) {
        if (asStored)
            ways.emplace_back([&] { return piecesOfSweep(cloud, *asStored); });
        if (const std::optional<RingLabels> periodic = periodicRingLabels(cloud))
            ways.emplace_back([&, periodic] { return piecesOfLabels(cloud, *periodic); });
        ways.emplace_back([&] { return piecesOfRuns(cloud); });
        ways.emplace_back([&] { return piecesOfChains(cloud); });
    }
    for (const auto& way : ways) {
        const std::vector<RingPiece> pieces = way();
        if (auto found = sweepAboutCones(cloud, pieces, startsAmid(pieces, stored), minRangeM);
            found && isFarBetter(*found, asStored))
            return found;
    }
    return asStored;
}

std::optional<Sweep> sweepAtPose(const PointCloud& cloud, const Sweep& own, const Pose& given)
{
    constexpr double nearM = 0.1, nearDeg = 0.5, higherM = 0.05, worthFittingM = 1, worthFittingDeg = 5;
    const glm::dvec3 shift = own.pose.inverse() * positionOf(given);
    const double tiltDeg = tiltDegBetween(own.pose, given);
    if (glm::length(shift) > worthFittingM || tiltDeg > worthFittingDeg)
        return std::nullopt;
    Sweep seen = seenFrom(cloud, own, given);
    const bool isNear = std::hypot(shift.x, shift.y) <= nearM && tiltDeg <= nearDeg;
    const bool isAsLevel = std::abs(seen.typicalOffsetM()) <= std::abs(own.typicalOffsetM()) + higherM ||
                           (std::abs(shift.z) <= nearM);
    if (seen.beams.empty() || !isAsLevel || !(isNear || seen.residualDeg < own.residualDeg))
        return std::nullopt;
    return seen;
}

} // namespace rangeloom
