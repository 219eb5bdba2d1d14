#include "pipeline/scans/PairPoses.h"

#include "core/Geometry.h"
#include "core/Text.h"
#include "io/files/Folder.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace rangeloom {
namespace {

// The last number in each name: 12 for "scan_000012.pcd", 1.5 for "1.5.pcd". Empty unless all have one.
std::vector<double> numbersOf(const std::vector<Path>& scans)
{
    std::vector<double> numbers;
    for (const Path& scan : scans) {
        const std::string stem = scan.stem();
        const size_t last = stem.find_last_of("0123456789");
        const size_t first =
            last == std::string::npos
                ? last
                : stem.find_first_of("0123456789", stem.find_last_not_of("0123456789.", last) + 1);
        const auto number = last == std::string::npos
                                ? std::nullopt
                                : parseNumber<double>(std::string_view(stem).substr(first, last + 1 - first));
        if (!number)
            return {};
        numbers.push_back(*number);
    }
    return numbers;
}

bool areIndices(const std::vector<double>& numbers, size_t count)
{
    return !numbers.empty() && std::adjacent_find(numbers.begin(), numbers.end()) == numbers.end() &&
           std::all_of(numbers.begin(), numbers.end(),
                       [&](double n) { return n == std::floor(n) && n < double(count); });
}

// The pose at that moment, or between two that are close in time.
std::optional<Pose> poseAt(const Trajectory& trajectory, double timeS)
{
    constexpr double sameS = 1e-3; // times are often printed to the millisecond
    constexpr double edgeS = 0.05; // half a sweep: a pose this near serves where none can be interpolated
    constexpr double widestGapS = 0.55; // poses at 2 Hz are still interpolated
    const std::vector<double>& times = trajectory.timesS;
    const size_t after = std::lower_bound(times.begin(), times.end(), timeS) - times.begin();
    const size_t before = after == 0 ? 0 : after - 1;
    const size_t nearest =
        after == times.size() || timeS - times[before] < times[after] - timeS ? before : after;
    const bool between = after > 0 && after < times.size() && times[after] - times[after - 1] < widestGapS;
    if (std::abs(times[nearest] - timeS) < (between ? sameS : edgeS))
        return trajectory.poses[nearest];
    if (!between)
        return std::nullopt;
    const Pose &a = trajectory.poses[after - 1], &b = trajectory.poses[after];
    const double share = (timeS - times[after - 1]) / (times[after] - times[after - 1]);
    return poseOf(glm::mat3_cast(glm::normalize(
                      glm::slerp(glm::quat_cast(rotationOf(a)), glm::quat_cast(rotationOf(b)), share))),
                  glm::mix(positionOf(a), positionOf(b), share));
}

// The scans' times may be in seconds, or in milli-, micro- or nanoseconds. Empty if no unit fits.
std::vector<Pose> pairByTime(const std::vector<Path>& scans, const std::vector<double>& stamps,
                             Trajectory trajectory)
{
    toSeconds(trajectory.timesS);
    for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
        std::vector<Pose> poses;
        const Path* missing = nullptr;
        for (size_t i = 0; i < stamps.size(); ++i) {
            if (const auto pose = poseAt(trajectory, stamps[i] / unit))
                poses.push_back(*pose);
            else if (!missing)
                missing = &scans[i];
        }
        // Divided by far too much, any times would fall on the first pose of a trajectory that starts at 0.
        constexpr double shortestSweepS = 0.005;
        if (poses.empty() ||
            (unit > 1 && stamps.size() > 1 &&
             (stamps.back() - stamps[0]) / unit < shortestSweepS * double(stamps.size() - 1)))
            continue;
        if (missing)
            fail("it has no pose at the time of {}", missing->filename().string());
        return poses;
    }
    return {};
}

} // namespace

std::vector<double> timestampsOf(const std::vector<Path>& scans, const Path& timesFile)
{
    constexpr size_t largestIndex = 10'000'000;
    std::vector<double> numbers = numbersOf(scans);
    if (!areIndices(numbers, largestIndex))
        return numbers;
    const std::vector<double> times = isThere(timesFile) ? readTimes(timesFile) : std::vector<double>();
    if (!areIndices(numbers, times.size()))
        return {};
    for (double& number : numbers)
        number = times[size_t(number)];
    return numbers;
}

void toSeconds(std::vector<double>& times)
{
    constexpr double year2286 = 1e10;
    while (!times.empty() && times.back() > year2286)
        std::for_each(times.begin(), times.end(), [](double& time) { time /= 1000; });
}

PairedPoses pairPoses(const std::vector<Path>& scans, const Trajectory& trajectory, const Path& timesFile)
{
    const std::vector<double> numbers = numbersOf(scans);
    const size_t count = trajectory.poses.size();
    if (!trajectory.timesS.empty() && !numbers.empty()) {
        const std::vector<double> stamps = timestampsOf(scans, count == scans.size() ? Path() : timesFile);
        if (stamps.size() == scans.size()) {
            if (std::vector<Pose> poses = pairByTime(scans, stamps, trajectory); !poses.empty())
                return {poses, "by time"};
            if (count != scans.size())
                fail("it has {} poses for {} scans, and its times, from {} s, are not theirs, from {}", count,
                     scans.size(), trajectory.timesS.front(), stamps.front());
        }
    }
    if (count == scans.size())
        return {trajectory.poses, "in order"};
    if (!areIndices(numbers, count))
        fail("it has {} poses for {} scans, and the scans' names do not say which is whose", count,
             scans.size());
    std::vector<Pose> poses;
    poses.reserve(numbers.size());
    for (const double number : numbers)
        poses.push_back(trajectory.poses[size_t(number)]);
    return {poses, "by the scans' numbers"};
}

} // namespace rangeloom
