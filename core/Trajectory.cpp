#include "rangeloom/Trajectory.h"

#include "core/Error.h"
#include "core/Geometry.h"
#include "core/Interpolation.h"
#include "core/Median.h"

#include <numeric>

namespace rangeloom {
namespace {

Between betweenNext(const std::vector<double>& timesS, std::int64_t from, double timeS)
{
    const double stepS = timesS[from + 1] - timesS[from];
    return {from, from + 1, stepS > 0 ? (timeS - timesS[from]) / stepS : 0};
}

// The last pose at or before the moment, or -1.
std::int64_t lastUpTo(const std::vector<double>& timesS, double timeS)
{
    return std::upper_bound(timesS.begin(), timesS.end(), timeS) - timesS.begin() - 1;
}

// Whether a pose and the next are near enough in time to interpolate. False if either does not exist.
bool canInterpolateAfter(const std::vector<double>& timesS, std::int64_t pose)
{
    return pose >= 0 && pose + 1 < std::ssize(timesS) &&
           timesS[pose + 1] - timesS[pose] < widestInterpolatedS;
}

// The two poses around the moment; or, if those are far apart, the two that end nearest to it. There are at
// least two.
Between nearestMotion(const std::vector<double>& timesS, double timeS)
{
    const std::int64_t from = std::clamp<std::int64_t>(lastUpTo(timesS, timeS), 0, std::ssize(timesS) - 2);
    const std::int64_t beside = nearestInTime(timesS, timeS) == from ? from - 1 : from + 1;
    return betweenNext(
        timesS, !canInterpolateAfter(timesS, from) && canInterpolateAfter(timesS, beside) ? beside : from,
        timeS);
}

} // namespace

std::int64_t nearestInTime(const std::vector<double>& timesS, double timeS)
{
    const std::int64_t before = lastUpTo(timesS, timeS);
    return before < 0                         ? 0
           : before + 1 == std::ssize(timesS) ? before
                                              : betweenNext(timesS, before, timeS).nearest();
}

std::optional<Between> placeInTime(const std::vector<double>& timesS, double timeS)
{
    constexpr double pastEndS = 0.01;  // two clocks that tick together, as KITTI's do, differ by less
    constexpr double keyframeS = 0.05; // half a sweep
    if (const std::int64_t before = lastUpTo(timesS, timeS); canInterpolateAfter(timesS, before))
        return betweenNext(timesS, before, timeS);
    const std::int64_t nearest = nearestInTime(timesS, timeS);
    const double offS = std::abs(timeS - timesS[nearest]);
    if (offS == 0 || (timesS.size() == 1 && offS < keyframeS))
        return Between::just(nearest);
    if (timesS.size() == 1)
        return std::nullopt;
    const bool isLone = !canInterpolateAfter(timesS, nearest) && !canInterpolateAfter(timesS, nearest - 1);
    const Between place = nearestMotion(timesS, timeS);
    const double reachS = isLone ? keyframeS : std::min(pastEndS, timesS[place.to] - timesS[place.from]);
    return offS < reachS ? std::optional(place) : std::nullopt;
}

double typicalStep(const std::vector<double>& times)
{
    std::vector<double> steps;
    for (size_t i = 1; i < times.size(); ++i)
        steps.push_back(times[i] - times[i - 1]);
    return median(steps);
}

std::vector<std::int64_t> sortedOrder(const std::vector<double>& values)
{
    std::vector<std::int64_t> order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::int64_t a, std::int64_t b) { return values[a] < values[b]; });
    return order;
}

Trajectory::Trajectory(std::vector<Pose> poses, std::vector<double> timesS)
{
    if (!timesS.empty() && timesS.size() != poses.size())
        fail<UsageError>("a trajectory has {} times for {} poses", timesS.size(), poses.size());
    if (!std::all_of(timesS.begin(), timesS.end(), [](double time) { return std::isfinite(time); }))
        fail<UsageError>("a trajectory's times must be finite");
    for (const Pose& pose : poses)
        pose.validate();
    for (const std::int64_t i : sortedOrder(timesS)) {
        m_poses.push_back(poses[i]);
        m_timesS.push_back(timesS[i]);
    }
    if (timesS.empty())
        m_poses = std::move(poses);
}

std::optional<Pose> Trajectory::at(double timeS) const
{
    const auto place = m_timesS.empty() ? std::nullopt : placeInTime(m_timesS, timeS);
    return place ? std::optional(interpolated(m_poses[place->from], m_poses[place->to], place->share))
                 : std::nullopt;
}

Pose Trajectory::extrapolated(double timeS) const
{
    if (m_timesS.empty())
        fail<UsageError>("the trajectory has no times");
    if (m_poses.size() == 1)
        return m_poses[0];
    const Between place = nearestMotion(m_timesS, timeS);
    return interpolated(m_poses[place.from], m_poses[place.to], place.share);
}

} // namespace rangeloom
