#include "pipeline/scans/Deskew.h"

#include "core/FieldNames.h"
#include "core/Text.h"
#include "pipeline/poses/ScanKeys.h"

namespace rangeloom {
namespace {

// The times of a sweep's valid points, in their own unit.
struct PointTimes {
    Field values; // as doubles
    double first = INFINITY, last = -INFINITY;
};

PointTimes pointTimesOf(const PointCloud& scan)
{
    constexpr double floatSteps = 1e-5; // of its size: float32 has about a hundred steps in this much
    constexpr double leastDate = 1.1e9; // more than any sweep lasts, even in nanoseconds
    const Field* field = pointTimeField(scan.fields);
    if (!field)
        fail("ScanOptions::deskew needs the time of each point, in a field such as time, t or timestamp; it "
             "has {}",
             scan.fields.empty() ? "only x, y and z" : joined(namesOf(scan.fields)));
    PointTimes times{field->converted(Scalar::of<double>())};
    const std::span values(times.values.data<double>(), size_t(scan.size));
    // Among times since 1970, a 0 was never filled in.
    const bool areDates =
        std::ranges::any_of(values, [](double time) { return time > leastDate && time < INFINITY; }) &&
        field->type.bytes == sizeof(double);
    for (std::int64_t i = 0; i < scan.size; ++i) {
        if (scan.isValid(i) && std::isfinite(values[i]) && (!areDates || values[i] != 0)) {
            times.first = std::min(times.first, values[i]);
            times.last = std::max(times.last, values[i]);
        }
    }
    const double leastSpan = field->type == Scalar::of<float>() ? floatSteps * std::abs(times.last) : 0;
    if (times.first <= times.last && times.last - times.first <= leastSpan)
        fail("its field {} does not tell its points' times apart, which ScanOptions::deskew needs",
             excerpt(field->name));
    return times;
}

// When the sweep began and ended, on the clock of the scan's own time.
struct SweepSeconds {
    double startS, endS;
    bool isGuessed; // the points' times are on another clock
};

SweepSeconds sweepSeconds(const PointTimes& times, double scanTimeS, double scanStepS)
{
    constexpr double longestSweepS = 2, wholeTurn = 0.9;
    const double span = times.last - times.first;
    double unitS = 1;
    for (const double finer : {1e-3, 1e-6, 1e-9})
        unitS = span * unitS > longestSweepS ? finer : unitS;
    if (times.first >= 0 && times.last <= 1 && span > wholeTurn && scanStepS < wholeTurn) // shares of a turn
        unitS = scanStepS;
    const double firstS = times.first * unitS, spanS = span * unitS;
    if (spanS > longestSweepS)
        fail("its points' times span {:g}, which is no sweep in any unit", span);
    const bool isOnClock =
        std::abs(firstS - scanTimeS) < std::abs(firstS) && std::abs(firstS - scanTimeS) < 2 * spanS;
    const bool isOffset = std::abs(firstS) < 2 * spanS;
    const double startS = isOnClock ? firstS : isOffset ? scanTimeS + firstS : scanTimeS;
    return {startS, startS + spanS, !isOnClock && !isOffset};
}

// For scans that have no times: each sweep is taken to start as the one before it ends, and the numbers in
// their names to count the sweeps.
Trajectory sweepAfterSweep(const ScanSource& scans, std::int64_t index, double sweepS)
{
    const std::int64_t first = std::max<std::int64_t>(0, index - 1), end = std::min(scans.size(), index + 2);
    const std::vector<double> numbers =
        scans.files.empty()
            ? std::vector<double>()
            : ScanKeys::ofNames({scans.files.begin() + first, scans.files.begin() + end}).numbers;
    const auto sweepOf = [&](std::int64_t scan) {
        return numbers.empty() ? double(scan) : numbers[scan - first];
    };
    std::vector<Pose> poses;
    std::vector<double> timesS;
    for (std::int64_t other = first; other < end; ++other) {
        poses.push_back(scans.poses[other]);
        timesS.push_back((sweepOf(other) - sweepOf(index)) * sweepS);
    }
    return Trajectory(poses, timesS);
}

} // namespace

PointCloud deskewed(const ScanSource& scans, std::int64_t index, const PointCloud& scan)
{
    constexpr int steps = 128; // the motion is taken as straight within each
    constexpr double usualSweepS = 0.1;
    if (scan.size == 0)
        return scan;
    const PointTimes times = pointTimesOf(scan);
    if (times.first > times.last)
        return scan;
    const bool isTimed = !scans.timesS.empty();
    const std::int64_t next = std::min(index + 1, scans.size() - 1);
    const double scanStepS =
        isTimed && next > 0 ? std::abs(scans.timesS[next] - scans.timesS[next - 1]) : usualSweepS;
    const auto [startS, endS, isGuessed] = sweepSeconds(times, isTimed ? scans.timesS[index] : 0, scanStepS);
    const Trajectory untimed = isTimed ? Trajectory() : sweepAfterSweep(scans, index, endS - startS);
    const Trajectory& path = isTimed ? *scans.trajectory : untimed;

    const Pose sensor = scan.viewpoint.value_or(Pose());
    std::array<Pose, steps + 1> motions;
    for (int step = 0; step <= steps; ++step)
        motions[step] = sensor * scans.poses[index].inverse() *
                        path.extrapolated(startS + (endS - startS) * step / steps) * sensor.inverse();
    PointCloud result = scan;
    if (isGuessed && isTimed && index == 0)
        result.notes.emplace_back("its points' times are not on the scans' clock, so each sweep is taken to "
                                  "start at its scan's time");
    result.axes = PointCloud::withSize(scan.size).axes;
    for (std::int64_t i = 0; i < scan.size; ++i) {
        const double along =
            steps * (times.values.data<double>()[i] - times.first) / (times.last - times.first);
        const glm::dvec3 point = scan.point(i);
        if (along >= 0 && along <= steps) {
            const int step = std::min(int(along), steps - 1);
            result.setPoint(i, glm::mix(motions[step] * point, motions[step + 1] * point, along - step));
        } else {
            result.setPoint(i, point);
        }
    }
    return result;
}

} // namespace rangeloom
