#include "pipeline/poses/PairPoses.h"

#include "core/Text.h"
#include "io/poses/Times.h"

#include <algorithm>
#include <map>

namespace rangeloom {
namespace {

using Places = std::vector<std::optional<Between>>;

constexpr double fastestScansHz = 25, usualScansHz = 12;

std::int64_t posedCount(const Places& places)
{
    return std::ranges::count_if(places, [](const auto& place) { return place.has_value(); });
}

Places placesInTime(const std::vector<double>& scanTimes, const PoseFile& file)
{
    Places places, exact;
    for (const double timeS : scanTimes) {
        const std::int64_t nearest = nearestInTime(file.timesS, timeS);
        exact.push_back(isSameMoment(file, nearest, timeS) ? std::optional(Between::just(nearest))
                                                           : std::nullopt);
        places.push_back(exact.back() ? exact.back() : placeInTime(file.timesS, timeS));
    }
    // The way between LIO-SAM's keyframes is not known, however near in time they are.
    return file.kind == PoseFile::Kind::LioSam &&
                   2 * posedCount(exact) > std::min(file.size(), posedCount(places))
               ? exact
               : places;
}

// Unset if the two have different clocks.
std::optional<Pairing> pairByTime(const ScanKeys& scans, const PoseFile& file)
{
    constexpr double shortestSweepS = 0.005;
    const auto [first, last] = std::ranges::minmax(scans.stamps);
    const double likeliest = unitsPerSecondOf(scans.stamps);
    for (const double unit : {likeliest, 1.0, 1e3, 1e6, 1e9}) {
        // Divided by far too much, any times would fall on the first pose of a trajectory that starts at 0.
        if (unit != likeliest &&
            (scans.count == 1 || (last - first) / unit < shortestSweepS * double(scans.count - 1)))
            continue;
        Pairing pairing{Pairing::By::Time, {}, scans.stamps};
        for (double& time : pairing.timesS)
            time /= unit;
        pairing.places = placesInTime(pairing.timesS, file);
        if (posedCount(pairing.places) > 0)
            return pairing;
    }
    return std::nullopt;
}

// An untitled column of small whole numbers may count the scans, as KISS-ICP's times do. It is the time only
// if it keeps pace with the scans' own: in seconds, for scans as slow as that, or in a finer unit.
bool holdsTimes(const ScanKeys& scans, const PoseFile& file)
{
    constexpr double slowScansS = 0.5, likeSpan = 3;
    if (file.timesS.empty() || !file.columns.timeMayBeIndex)
        return !file.timesS.empty();
    if (scans.stamps.empty())
        return false;
    const std::vector<double> timesS = scans.timesS();
    const auto [first, last] = std::ranges::minmax(timesS);
    if (first > file.timesS.back() || last < file.timesS.front())
        return false;
    return file.timeUnitsPerSecond == 1
               ? scans.count == 1 || typicalStep(timesS) > slowScansS
               : likeSpan * (file.timesS.back() - file.timesS.front()) > last - first;
}

// 0, 1, 2 or 1, 2, 3: it may only count the rows.
bool countsRows(const std::vector<double>& numbers)
{
    return numbers.empty() || ((numbers[0] == 0 || numbers[0] == 1) &&
                               std::adjacent_find(numbers.begin(), numbers.end(), [](double a, double b) {
                                   return b != a + 1;
                               }) == numbers.end());
}

Places placesByNumber(const std::vector<double>& scanNumbers, const PoseFile& file)
{
    std::map<double, std::int64_t> rows;
    for (std::int64_t row = 0; row < file.size(); ++row) {
        if (!rows.emplace(file.numbers.empty() ? double(row) : file.numbers[row], row).second)
            fail("it has two poses for the scan {}", file.numbers[row]);
    }
    Places places;
    for (const double number : scanNumbers) {
        const auto row = rows.find(number);
        places.push_back(row == rows.end() ? std::nullopt : std::optional(Between::just(row->second)));
    }
    return places;
}

Pairing pairInOrder(std::int64_t count)
{
    Pairing pairing{Pairing::By::Order, {}};
    for (std::int64_t row = 0; row < count; ++row)
        pairing.places.emplace_back(Between::just(row));
    return pairing;
}

// Pairing by number assumes that the file counts sweeps, and not the messages of a faster sensor.
void noteGuess(Pairing& pairing, const ScanKeys& scans, const PoseFile& file, bool isTimed)
{
    const std::string sizes =
        fmt::format("{} for {}", counted(file.size(), "pose"), counted(scans.count, "scan"));
    const double rateHz = isTimed && file.size() > 1 ? 1 / typicalStep(file.timesS) : 0;
    if (rateHz > fastestScansHz)
        fail("it has {} at {:.0f} Hz, and the scans have no times to pair them by; put a times.txt beside "
             "the scans",
             sizes, rateHz);
    const bool mayNotBeNumbers =
        file.numbers.empty() || (file.columns.timeMayBeIndex && countsRows(file.numbers));
    if (mayNotBeNumbers && posedCount(pairing.places) < scans.count) {
        // On a smooth drive, each scan would agree nearly as well under the pose of the next.
        pairing.guess = fmt::format(
            "it has {}, and does not say which scans lack theirs; give it a column of times or of "
            "the scans' numbers, titled index",
            sizes);
    } else if (rateHz > usualScansHz) {
        pairing.guess =
            fmt::format("it has {} at {:.0f} Hz, and the scans neither have times nor confirm a pairing by "
                        "their numbers; put a times.txt beside them",
                        sizes, rateHz);
        pairing.scansCanConfirm = true;
    }
}

} // namespace

bool isSameMoment(const PoseFile& file, std::int64_t row, double timeS)
{
    constexpr double roundingS = 1e-6; // of a double that counts from 1970
    const std::int64_t beside = row > 0 ? row - 1 : std::min<std::int64_t>(1, file.size() - 1);
    const bool isSparse =
        beside == row || std::abs(file.timesS[row] - file.timesS[beside]) > 1 / (2 * fastestScansHz);
    return std::abs(file.timesS[row] - timeS) < (isSparse ? sameMomentS : roundingS);
}

Pairing pairPoses(const ScanKeys& scans, const PoseFile& file)
{
    const bool isTimed = holdsTimes(scans, file), isOneEach = file.size() == scans.count;
    const bool namesScans = !countsRows(file.numbers);
    if (isTimed && !scans.stamps.empty()) {
        if (const auto pairing = pairByTime(scans, file))
            return *pairing;
        const std::vector<double> timesS = scans.timesS();
        const auto isWithin = [&](double timeS) {
            return timeS > file.timesS.front() && timeS < file.timesS.back();
        };
        if (!namesScans && 2 * std::ranges::count_if(timesS, isWithin) >= scans.count)
            fail("it has no pose at the time of any scan, and its poses are too far apart to interpolate: "
                 "{:.3g} s, where "
                 "the limit is {} s",
                 typicalStep(file.timesS), widestInterpolatedS);
        if (!isOneEach && !namesScans)
            fail("it has {} poses for {} scans, and its times, from {} s, are not theirs, from {}",
                 file.size(), scans.count, file.timesS.front(), scans.stamps.front());
    }
    if (isTimed && !isOneEach && !namesScans && !scans.whyNoStamps.empty())
        fail("its poses are paired by time, which fails for {}", scans.whyNoStamps);
    if (isOneEach && !namesScans)
        return pairInOrder(scans.count);

    Pairing pairing{Pairing::By::Number,
                    placesByNumber(scans.numbers.empty() && namesScans ? scans.stamps : scans.numbers, file)};
    if (posedCount(pairing.places) == 0 && isOneEach)
        return pairInOrder(scans.count);
    if (posedCount(pairing.places) == 0)
        fail("it has {} poses for {} scans, and the scans' names do not say which is whose", file.size(),
             scans.count);
    if (!isOneEach)
        noteGuess(pairing, scans, file, isTimed);
    return pairing;
}

} // namespace rangeloom
