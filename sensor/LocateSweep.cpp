#include "sensor/LocateSweep.h"

#include "core/Limits.h"
#include "sensor/ConeFit.h"
#include "sensor/RingPieces.h"

#include <glm/trigonometric.hpp>

namespace rangeloom {
namespace {

constexpr double highestBeamOriginM = 0.25; // KITTI's beams start up to 0.21 m above its origin
constexpr double longestTravelM = 3;        // of a sensor during one sweep, on a motorway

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
    return std::abs(typicalOffsetM(sweep.beams)) > highestBeamOriginM;
}

// Motion correction bends KITTI's rings a little, and a search would cost time in every scan of a sequence.
bool needsNoSearch(const Sweep& sweep)
{
    constexpr double sharpBlur = 0.05, bentByMotionDeg = 0.2;
    return !isRaised(sweep) && (sweep.looksLikeKitti() ? sweep.residualDeg < bentByMotionDeg
                                                       : sweep.isRaw() && sweep.blur() < sharpBlur);
}

bool isSweepOfALidar(const Sweep& sweep)
{
    return sweep.beams.size() > 2 && sweep.blur() < 1 && sweep.residualDeg < blurredDeg &&
           (sweep.firesEvenly() || (sweep.isRaw() && sweep.steps.spacing() == Spacing::Uneven));
}

// A sweep that was corrected for motion fits some place along its track better than its own origin, and its
// ranges must still be measured from there. A vehicle's frame, by contrast, has its origin below the sensor.
bool isOnTrackOf(const Pose& stored, const Pose& found, double travelM)
{
    constexpr double sameHeightM = 0.1, climbShare = 0.05, sameTiltDeg = 0.15;
    const glm::dvec3 shift = stored.inverse() * positionOf(found);
    return glm::length(shift) < travelM + sameHeightM &&
           std::abs(shift.z) < sameHeightM + climbShare * glm::length(shift) &&
           tiltDegBetween(stored, found) < sameTiltDeg;
}

bool isFarBetter(const Sweep& found, const Sweep& asStored)
{
    constexpr double timesSharper = 3, asSharp = 1.5;
    constexpr double longestRawTravelM = 0.3; // a part of a turn takes so little time that it looks raw
    if (isOnTrackOf(asStored.pose, found.pose, found.isRaw() ? longestRawTravelM : longestTravelM))
        return false;
    if (isRaised(asStored) && !isRaised(found))
        return found.blur() < asSharp * asStored.blur();
    return timesSharper * found.blur() < asStored.blur();
}

class SweepLocator {
public:
    SweepLocator(const PointCloud& cloud, const Pose& stored, double minRangeM)
        : m_cloud(cloud), m_stored(stored), m_minRangeM(minRangeM)
    {
    }

    std::optional<Sweep> about(const std::optional<Pose>& pose) const
    {
        std::optional<Sweep> sweep =
            pose ? findSweep(m_cloud, roundedPose(*pose), RingField::IfItFits, m_minRangeM) : std::nullopt;
        // Its own rings are better pieces than any that were guessed, or that held the beams of two sensors.
        if (sweep && (sweep->isStacked || sweep->source == RingSource::Order ||
                      sweep->source == RingSource::Elevations)) {
            if (auto better = refined(*sweep); better && better->blur() < sweep->blur())
                sweep = std::move(better);
        }
        return sweep && isSweepOfALidar(*sweep) ? sweep : std::nullopt;
    }

    std::optional<Sweep> refined(const Sweep& sweep) const
    {
        const auto track = refineCones(piecesOfSweep(m_cloud, sweep), {sweep.pose}, Motion::None);
        return track ? findSweep(m_cloud, roundedPose(track->start), RingField::IfItFits, m_minRangeM)
                     : std::nullopt;
    }

    std::optional<Sweep> byPieces(const std::vector<RingPiece>& pieces) const
    {
        return about(fitCones(pieces, m_stored));
    }

    std::optional<Sweep> onFlatGround(const RingLabels& labels) const
    {
        std::optional<Sweep> sweep = about(fitCirclesOnGround(piecesOfLabels(m_cloud, labels), m_stored));
        if (sweep)
            sweep->hasGuessedHeight = true;
        return sweep;
    }

    // For points stored firing after firing. Once the sensor's travel is taken out, their elevations show
    // their beams even if they were corrected for motion.
    std::optional<Sweep> byChains() const
    {
        if (std::optional<Sweep> sweep = alongTrackFrom(m_stored))
            return sweep;
        const std::optional<Pose> start = fitCones(piecesOfChains(m_cloud), m_stored);
        return start ? alongTrackFrom(*start) : std::nullopt;
    }

private:
    std::optional<Sweep> alongTrackFrom(const Pose& start) const
    {
        constexpr int mostRounds = 3; // each gives longer chains
        constexpr double standingM = 0.01;
        std::optional<SensorTrack> track = SensorTrack{start};
        std::optional<Sweep> still;
        for (int round = 0; round < mostRounds && !(still && still->isRaw()); ++round) {
            track = refineCones(still ? piecesOfSweep(m_cloud, *still) : piecesOfChains(m_cloud, track),
                                *track, Motion::Fitted);
            if (!track || glm::length(track->travel) > 2 * longestTravelM)
                return std::nullopt;
            still = findSweep(withoutTravel(m_cloud, track->travel), track->start, RingField::IfItFits,
                              m_minRangeM);
        }
        if (!still || !isSweepOfALidar(*still))
            return std::nullopt;
        Pose middle = track->start;
        middle.position = positionOf(middle) + track->travel / 2.0;
        Sweep sweep = seenFrom(
            m_cloud, *still,
            isOnTrackOf(m_stored, middle, glm::length(track->travel) / 2) ? m_stored : roundedPose(middle));
        if (glm::length(track->travel) > standingM)
            sweep.description += ", with the sensor's motion taken out";
        return sweep;
    }

    const PointCloud& m_cloud;
    Pose m_stored;
    double m_minRangeM;
};

} // namespace

std::optional<Sweep> locateSweep(const PointCloud& cloud, const Pose& stored, double minRangeM)
{
    constexpr std::int64_t fewestPoints = 200;
    constexpr double nearlyRightDeg = 0.1; // with no greater residual, the sensor is close to the stored pose
    std::optional<Sweep> asStored = findSweep(cloud, stored, RingField::IfItFits, minRangeM);
    if (cloud.size < fewestPoints || cloud.size > limits::sweepPoints ||
        (asStored && needsNoSearch(*asStored)))
        return asStored;

    const SweepLocator locator(cloud, stored, minRangeM);
    std::vector<std::function<std::optional<Sweep>()>> ways;
    const std::vector<RingLabels> stated = statedRingLabels(cloud);
    if (asStored && !isRaised(*asStored) && asStored->residualDeg < nearlyRightDeg && asStored->blur() < 1) {
        ways.emplace_back([&] { return locator.refined(*asStored); });
    } else {
        for (const RingLabels& labels : stated)
            ways.emplace_back([&] { return locator.byPieces(piecesOfLabels(cloud, labels)); });
        for (const RingLabels& labels : stated)
            ways.emplace_back([&] { return locator.onFlatGround(labels); });
        if (asStored && stated.empty())
            ways.emplace_back([&] { return locator.byPieces(piecesOfSweep(cloud, *asStored)); });
        if (!asStored || stated.empty()) {
            if (const std::optional<RingLabels> periodic = periodicRingLabels(cloud))
                ways.emplace_back(
                    [&, periodic] { return locator.byPieces(piecesOfLabels(cloud, *periodic)); });
            ways.emplace_back([&] { return locator.byChains(); });
            ways.emplace_back([&] { return locator.byPieces(piecesOfRuns(cloud)); });
        }
    }
    for (const auto& way : ways) {
        if (std::optional<Sweep> found = way(); found && (!asStored || isFarBetter(*found, *asStored)))
            return found;
    }
    return asStored;
}

std::optional<Sweep> sweepAtPose(const PointCloud& cloud, const Sweep& own, const Pose& stored,
                                 const Pose& given)
{
    constexpr double measuredM = 0.1, measuredDeg = 0.5; // how well a mount is known from a drawing
    constexpr double anyMountM = 3;
    // Rings show where the beams start, and the middle of a sweep's track. Neither need be the sensor's
    // origin.
    const bool wasFound = own.pose != stored;
    const double acrossM = wasFound && !own.isRaw() ? longestTravelM / 2 : measuredM;
    const double upM = own.hasGuessedHeight ? anyMountM : measuredM + (wasFound ? highestBeamOriginM : 0);
    const glm::dvec3 shift = own.pose.inverse() * positionOf(given);
    const bool isAtTheBeams =
        std::abs(shift.z) <= upM || std::abs(shift.z - typicalOffsetM(own.beams)) <= measuredM;
    if (std::hypot(shift.x, shift.y) > acrossM || !isAtTheBeams ||
        tiltDegBetween(own.pose, given) > measuredDeg)
        return std::nullopt;
    Sweep seen = seenFrom(cloud, own, given);
    return seen.beams.empty() ? std::nullopt : std::optional(std::move(seen));
}

} // namespace rangeloom
