#include "pipeline/cleaning/SweepBends.h"

#include "core/Parallel.h"
#include "pipeline/cleaning/FindUp.h"
#include "pipeline/poses/Agreement.h"

namespace rangeloom {
namespace {

// Lengths here are a street's, and shrink with the scene's scale.
constexpr double agreeingM = 0.08, disagreeingM = 0.14;
constexpr std::array spins{-1, 1};

SweepMotion motionWithin(const ScanSource& scans, std::int64_t scan)
{
    constexpr double mostTravelM = 3, mostTurnRad = 0.15; // more is a step between key frames
    const std::vector<Pose>& poses = scans.whole().poses;
    const std::int64_t before = std::max<std::int64_t>(0, scans.firstInWhole + scan - 1),
                       after = std::min(std::ssize(poses) - 1, scans.firstInWhole + scan + 1);
    const auto perSweep = [sweeps = double(after - before)](const glm::dvec3& change, double most) {
        return change / std::max(sweeps, glm::length(change) / most);
    };
    return {perSweep(positionOf(poses[after]) - positionOf(poses[before]), mostTravelM),
            perSweep(rotationVectorOf(poses[after] * poses[before].inverse()), mostTurnRad), true};
}

// One point, in the sensor's frame, of each small cell of the ground plan in which something stands.
std::vector<glm::dvec3> uprightPoints(const PointCloud& scan, const Pose& level, double scale)
{
    constexpr int side = 500;
    constexpr double cellM = 0.1, leastHeightM = 0.3;
    struct Column {
        float lowM = INFINITY, highM = -INFINITY;
        int point = 0;
    };
    std::vector<Column> columns(size_t(side) * side);
    const glm::dmat3 toLevel = glm::transpose(rotationOf(level)) / scale;
    for (int i = 0; i < scan.size; ++i) {
        const glm::dvec3 place = toLevel * scan.point(i);
        const glm::dvec2 cell = glm::dvec2(place) / cellM + side / 2.0;
        if (cell.x >= 0 && cell.x < side && cell.y >= 0 && cell.y < side) {
            Column& column = columns[size_t(cell.y) * side + size_t(cell.x)];
            column = {std::min(column.lowM, float(place.z)), std::max(column.highM, float(place.z)), i};
        }
    }
    std::vector<glm::dvec3> points;
    for (const Column& column : columns) {
        if (column.highM - column.lowM > leastHeightM)
            points.push_back(scan.point(column.point));
    }
    return points;
}

// The upright things of one scan on a ground plan, as they would lie for each way of reading the sweep.
struct Uprights {
    std::vector<glm::dvec3> points;
    Pose pose, toPlan;
    SweepMotion motion;
    double scale;

    // A `spin` of 0 takes the sweep as it is.
    std::vector<glm::dvec2> onPlan(int spin) const
    {
        std::vector<glm::dvec2> places(points.size());
        std::ranges::transform(points, places.begin(), [&](const glm::dvec3& point) {
            const double share = spin * std::atan2(point.y, point.x) / (2 * pi);
            const glm::dvec3 shift = motion.travelM + glm::cross(motion.turnRad, rotationOf(pose) * point);
            return glm::dvec2(toPlan * (pose * point + share * shift)) / scale;
        });
        return places;
    }
};

// From each of `places` to the nearest of `others`, up to `disagreeingM`.
std::vector<double> gapsM(const std::vector<glm::dvec2>& places, std::vector<glm::dvec2> others)
{
    const auto xOf = [](const glm::dvec2& place) { return place.x; };
    std::ranges::sort(others, {}, xOf);
    std::vector<double> gaps(places.size(), disagreeingM);
    for (size_t i = 0; i < places.size(); ++i) {
        for (auto other = std::ranges::lower_bound(others, places[i].x - disagreeingM, {}, xOf);
             other != others.end() && other->x < places[i].x + disagreeingM; ++other)
            gaps[i] = std::min(gaps[i], glm::distance(places[i], *other));
    }
    return gaps;
}

// The places at which two scans agree for only one way of reading their sweeps.
struct SpinVotes {
    int corrected = 0, asTheyAre = 0;

    int lead() const { return corrected - asTheyAre; }
};
using BendVotes = std::array<SpinVotes, spins.size()>;

BendVotes votesOf(const ScanSource& scans, std::int64_t first, std::int64_t second, const glm::dvec3& up,
                  double scale)
{
    const auto uprightsOf = [&](std::int64_t scan) {
        const Pose& pose = scans.poses[scan];
        return Uprights{
            uprightPoints(inSensorFrame(scans.read(scan, Labels::Skip)), levelFrame(pose, up), scale), pose,
            (scans.poses[first] * levelFrame(scans.poses[first], up)).inverse(), motionWithin(scans, scan),
            scale};
    };
    const Uprights a = uprightsOf(first), b = uprightsOf(second);
    const std::vector<double> asTheyAre = gapsM(a.onPlan(0), b.onPlan(0));
    BendVotes votes{};
    for (size_t way = 0; way < spins.size(); ++way) {
        const std::vector<double> corrected = gapsM(a.onPlan(spins[way]), b.onPlan(spins[way]));
        for (size_t i = 0; i < corrected.size(); ++i) {
            votes[way].corrected += int(corrected[i] < agreeingM && asTheyAre[i] >= disagreeingM);
            votes[way].asTheyAre += int(asTheyAre[i] < agreeingM && corrected[i] >= disagreeingM);
        }
    }
    return votes;
}

// Of the way of spinning that fits better.
SpinVotes votesForBends(const ScanSource& scans, const glm::dvec3& up, double scale)
{
    constexpr double apartM = 8; // so that the two scans see things on bearings that differ widely
    constexpr std::int64_t mostPairs = 4;
    const auto pairs = pairsApart(scans.poses, apartM * scale, mostPairs);
    std::vector<BendVotes> votes(pairs.size());
    parallelEach(std::ssize(pairs), [&](std::int64_t k) {
        votes[k] = votesOf(scans, pairs[k].first, pairs[k].second, up, scale);
    });
    BendVotes total{};
    for (const BendVotes& each : votes) {
        for (size_t way = 0; way < spins.size(); ++way)
            total[way] = {total[way].corrected + each[way].corrected,
                          total[way].asTheyAre + each[way].asTheyAre};
    }
    return std::ranges::max(total, {}, &SpinVotes::lead);
}

} // namespace

SweepBends findSweepBends(const ScanSource& scans, const glm::dvec3& up, double scale, double poseErrorM)
{
    // A correction is only as good as the poses that it was made with.
    constexpr double mostLeftShare = 0.5, leftSharePerErrorM = 5;
    constexpr int clearLead = 10;
    constexpr double clearOdds = 1.6; // creeping traffic can give a smaller lead
    const SpinVotes votes = votesForBends(scans, up, scale);
    const double leftShare = std::min(mostLeftShare, leftSharePerErrorM * poseErrorM);
    SweepBends bends{std::vector<SweepMotion>(scans.size())};
    for (std::int64_t i = 0; i < scans.size(); ++i) {
        const SweepMotion motion = motionWithin(scans, i);
        bends.motions[i] =
            votes.lead() >= 0 ? motion : SweepMotion{leftShare * motion.travelM, leftShare * motion.turnRad};
    }
    if (votes.lead() >= clearLead && votes.corrected >= clearOdds * votes.asTheyAre)
        bends.notes.emplace_back("the sweeps are bent by the sensor's motion, so slow things may stay; "
                                 "ScanOptions::deskew straightens those whose points have times");
    return bends;
}

} // namespace rangeloom
