#include "pipeline/poses/ChooseReading.h"

#include "pipeline/poses/Agreement.h"
#include "pipeline/scans/FrameEvidence.h"
#include "pipeline/scans/ScanFrame.h"

namespace rangeloom {
namespace {

using Measured = std::vector<Disagreement>; // of each pair, under one reading

constexpr double worstCostM = 5; // errors beyond this say no more
constexpr double plausibleM = 1; // a reading that costs more is no better than chance

// The mean error of each reading, over the pairs that show some structure under any. A reading under which a
// pair barely overlaps has no error there, so it is given the worst. All are 0 where no pair tells.
std::vector<double> costsOf(const std::vector<Measured>& readings)
{
    constexpr double overlapShare = 0.15;
    std::vector<double> costs(readings.size());
    double telling = 0;
    for (size_t pair = 0; pair < readings[0].size(); ++pair) {
        double mostM2 = 0;
        for (const Measured& reading : readings)
            mostM2 = std::max(mostM2, reading[pair].confirmedM2);
        if (mostM2 == 0)
            continue;
        ++telling;
        for (size_t i = 0; i < readings.size(); ++i) {
            const Disagreement& own = readings[i][pair];
            costs[i] += own.confirmedM2 < overlapShare * mostM2
                            ? worstCostM
                            : std::min(worstCostM, own.errorM.value_or(0));
        }
    }
    for (double& cost : costs)
        cost /= std::max(1.0, telling);
    return costs;
}

bool isClearlyWorse(double costM, double otherM, const ClearLead& lead = {})
{
    return costM > lead.factor * otherM + lead.noiseM;
}

// A reading under which the scans may be in the world's frame already.
struct WorldCandidate {
    size_t reading;
    bool looksSo; // a scan's own shape shows it; or else only the scans' agreement can
};

// A scan's points crowd around its sensor, so one that is in the world's frame lies about its pose.
std::optional<WorldCandidate> worldCandidateOf(const ScanSource& scans,
                                               const std::vector<std::vector<Pose>>& poses)
try {
    constexpr std::int64_t fewestPoints = 100;
    // How many times nearer the points are to the pose than to the origin.
    constexpr double leastNearness = 0.9, tellingNearness = 1.5, clearlyNearer = 1.1;
    constexpr double leastMotionM = 2; // less may be the noise in the poses of a standing sensor
    const auto motionOf = [](const Pose& pose) { return motionBetweenM(pose, {}); };
    const std::int64_t index = std::ranges::max_element(poses[0], {}, motionOf) - poses[0].begin();
    PointCloud scan = scans.read(index, Labels::Skip);
    if (scan.viewpoint || scan.size < fewestPoints || poses[0][index] == Pose())
        return std::nullopt;
    const double fromOriginM = typicalDistanceM(scan, {});
    size_t best = 0;
    double nearness = 0;
    for (size_t reading = 0; reading < poses.size(); ++reading) {
        if (const double own = fromOriginM / typicalDistanceM(scan, positionOf(poses[reading][index]));
            own > clearlyNearer * nearness) {
            best = reading;
            nearness = own;
        }
    }
    if (nearness < leastNearness)
        return std::nullopt;
    scan.viewpoint = poses[best][index];
    const std::optional<ScanFrame> frame = nearness > tellingNearness ? ScanFrame::World : frameOfScan(scan);
    const bool moves = std::ranges::any_of(
        poses[best], [&](const Pose& pose) { return motionBetweenM(pose, poses[best][0]) > leastMotionM; });
    return frame == ScanFrame::World || (!frame && moves)
               ? std::optional(WorldCandidate{best, frame.has_value()})
               : std::nullopt;
} catch (const FileError&) { // reported when the scan is used
    return std::nullopt;
}

} // namespace

ScanSource takenInWorld(const ScanSource& scans, const std::vector<Pose>& poses)
{
    ScanSource inWorld = scans;
    inWorld.placesInWorld = std::make_shared<const std::vector<Pose>>(poses);
    inWorld.readPoints = [read = scans.readPoints, poses = inWorld.placesInWorld](std::int64_t index,
                                                                                  const Progress& progress) {
        PointCloud scan = read(index, progress);
        scan.viewpoint = scan.viewpoint.value_or((*poses)[index]);
        return scan;
    };
    return inWorld;
}

ChosenReading chooseReading(const ScanSource& scans, const std::vector<PoseReading>& readings,
                            const std::vector<std::vector<Pose>>& poses, const Progress& progress,
                            const ClearLead& lead)
{
    QuickCheck check(scans, progress);
    const std::vector<QuickCheck::Ends> pairs = check.neighbours(poses[0]);
    std::vector<Measured> measured;
    measured.reserve(poses.size() + 1);
    for (const std::vector<Pose>& each : poses)
        measured.push_back(check.measureGaps(each, pairs));
    const std::optional<WorldCandidate> world = worldCandidateOf(scans, poses);
    std::optional<QuickCheck> worldCheck;
    if (world)
        measured.push_back(worldCheck.emplace(takenInWorld(scans, poses[world->reading]), progress)
                               .measureGaps(poses[world->reading], pairs));

    const std::vector<double> costs = costsOf(measured);
    const double leastM = std::ranges::min(costs);
    size_t best = 0;
    while (leastM < plausibleM && isClearlyWorse(costs[best], leastM, lead))
        ++best;
    if (world && world->looksSo && !isClearlyWorse(costs.back(), leastM))
        best = readings.size();

    const bool isInWorld = world && worldCheck && best == readings.size();
    ChosenReading chosen{isInWorld ? world->reading : best, isInWorld};
    chosen.agreement = (isInWorld ? *worldCheck : check).agreement(poses[chosen.reading], pairs);
    chosen.isConfirmed =
        costs[best] < plausibleM &&
        std::ranges::any_of(measured[best], [](const Disagreement& pair) { return pair.confirmedM2 > 0; });
    chosen.beatsOthers = true;
    for (size_t other = 0; other < readings.size(); ++other) {
        if (!readings[other].isLastResort &&
            readings[other].isInverse == readings[chosen.reading].isInverse &&
            poses[other] != poses[chosen.reading])
            chosen.beatsOthers &= chosen.isConfirmed && isClearlyWorse(costs[other], costs[best]);
    }
    return chosen;
}

} // namespace rangeloom
