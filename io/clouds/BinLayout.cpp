// A file of k floats a point repeats its pattern every k values: heights are small, intensities are positive,
// and rings are whole numbers. So each value is described by three traits (size, sign, wholeness), and an
// analysis of variance finds the period that explains most of them.
#include "io/clouds/BinLayout.h"

#include "core/Settings.h"

#include <cmath>
#include <numeric>

namespace rangeloom {
namespace {

constexpr int fewestFloats = int(settings::binFloats.min), longestPeriod = int(settings::binFloats.max);
constexpr int mostUnasked =
    7; // a longer period may be two points of a shorter one, so the user must confirm it

constexpr double largestLogSize = 8;     // about 3 km: one wild value must not outweigh the rest
constexpr double chanceMargin = 3;       // a period must explain three times what chance would
constexpr double leastExplained = 0.05;  // of the variance; below it, the contents show no period
constexpr double nearlyAsGood = 0.9;     // a shorter period that explains this share of the best one wins
constexpr double goodIfSmooth = 0.3;     // or this share, if it divides the best one and reads as a sweep
constexpr double smoothTangent = 0.17;   // 10 degrees: neighbours in a sweep are closer in azimuth
constexpr double leastSmoothShare = 0.8; // of neighbouring points; the rest are gaps and ends of rings
constexpr int fewestPairs = 8;           // to judge smoothness by
constexpr double largestCoordinateM = 1e8,
                 smallestCoordinateM = 1e-30; // other bytes, read as floats, fall outside
constexpr int valuesPerWildOne = 50;          // real files have a few absurd coordinates too

struct Sample {
    std::int64_t place; // in the stream of floats
    double value;
    std::array<double, 3> traits;
};

// Runs of consecutive values from all over the file.
template <class Real>
std::vector<Sample> sampleOf(const InputFile& file)
{
    constexpr std::int64_t runs = 8, runFloats = 480;
    const std::int64_t floats = file.size() / std::int64_t(sizeof(Real));
    const std::int64_t step = std::max(runFloats, floats / runs + 1);
    std::vector<Sample> samples;
    for (std::int64_t start = 0; start < floats; start += step) {
        std::vector<Real> run(std::min(runFloats, floats - start));
        file.read(std::int64_t(sizeof(Real)) * start, run.data(),
                  std::int64_t(sizeof(Real)) * std::ssize(run));
        for (std::int64_t i = 0; i < std::ssize(run); ++i) {
            const double value = run[i];
            const double size =
                std::isfinite(value) ? std::min(std::log1p(std::abs(value)), largestLogSize) : 0;
            samples.push_back(
                {start + i,
                 value,
                 {size, std::signbit(value) ? 1.0 : 0.0, value == std::floor(value) ? 1.0 : 0.0}});
        }
    }
    return samples;
}

// The share of the variance that the place within the period explains, less what chance would.
double explainedBy(int period, const std::vector<Sample>& samples)
{
    const auto n = double(samples.size());
    std::array<std::array<double, longestPeriod>, 3> allSums{};
    std::array<double, longestPeriod> counts{};
    std::array<double, 3> allSquares{};
    for (std::int64_t next = -1, phase = 0; const Sample& sample : samples) {
        phase = sample.place != next ? sample.place % period : phase + 1 == period ? 0 : phase + 1;
        next = sample.place + 1;
        counts[phase] += 1;
        for (size_t trait = 0; trait < 3; ++trait) {
            allSums[trait][phase] += sample.traits[trait];
            allSquares[trait] += sample.traits[trait] * sample.traits[trait];
        }
    }
    double between = 0, total = 0;
    for (size_t trait = 0; trait < 3; ++trait) {
        const auto& sums = allSums[trait];
        const double sum = std::accumulate(sums.begin(), sums.end(), 0.0), squares = allSquares[trait];
        for (int phase = 0; phase < period; ++phase)
            between += sums[phase] * sums[phase] / std::max(1.0, counts[phase]);
        between -= sum * sum / n;
        total += squares - sum * sum / n;
    }
    return total > 1e-9 ? (between - chanceMargin * (period - 1) * (total - between) / (n - period)) / total
                        : 0;
}

// Whether, with this many floats a point, most points lie in nearly the direction of the one before, as in a
// sweep.
bool sweepsSmoothly(int floats, const std::vector<Sample>& samples)
{
    int pairs = 0, smooth = 0;
    for (size_t i = 0; i + floats + 1 < samples.size(); ++i) {
        const Sample *a = &samples[i], *b = a + floats;
        if (a->place % floats != 0 || b[1].place != a->place + floats + 1 || a[0].value == 0)
            continue;
        const double dot = a[0].value * b[0].value + a[1].value * b[1].value;
        const double cross = a[0].value * b[1].value - a[1].value * b[0].value;
        ++pairs;
        smooth += std::abs(cross) < smoothTangent * dot;
    }
    return pairs >= fewestPairs && smooth > leastSmoothShare * pairs;
}

bool looksLikeCoordinates(int floats, const std::vector<Sample>& samples)
{
    const auto wild = std::count_if(samples.begin(), samples.end(), [&](const Sample& sample) {
        const double size = std::abs(sample.value);
        return sample.place % floats < 3 && std::isfinite(size) &&
               (size > largestCoordinateM || (size > 0 && size < smallestCoordinateM));
    });
    return valuesPerWildOne * wild <= std::ssize(samples);
}

// Whether, with this many floats a point, every second or third "point" would be no longer than a unit vector
// while the others are. Those are then the directions, normals or colours of the points before them.
bool takesVectorsForPoints(int floats, const std::vector<Sample>& samples)
{
    constexpr double unit = 1.001, clearlyMore = 0.5; // of the records that have a value beyond the unit
    for (const int records : {2, 3}) {
        std::array<double, 3> all{}, beyondUnit{};
        for (const Sample& sample : samples) {
            if (const auto record = sample.place / floats % records; sample.place % floats < 3) {
                all[record] += 1.0 / 3;
                beyondUnit[record] += std::abs(sample.value) > unit;
            }
        }
        for (int record = 1; record < records; ++record) {
            if (all[record] >= fewestPairs && beyondUnit[record] == 0 && beyondUnit[0] > clearlyMore * all[0])
                return true;
        }
    }
    return false;
}

// The period that the contents show, or nothing where they are too few or too uniform to tell.
std::optional<int> periodOf(const std::vector<Sample>& samples)
{
    std::array<double, longestPeriod + 1> explained{};
    for (int period = 2; period <= longestPeriod && period <= std::ssize(samples) / 3; ++period)
        explained[period] = explainedBy(period, samples);
    const int best = int(std::max_element(explained.begin(), explained.end()) - explained.begin());
    if (explained[best] < leastExplained)
        return std::nullopt;
    // A multiple of the true period explains as much, or more where beams alternate between high and low.
    for (int period = fewestFloats; period < best; ++period) {
        const double share = explained[period] / explained[best];
        if ((share > nearlyAsGood ||
             (best % period == 0 && share > goodIfSmooth && sweepsSmoothly(period, samples))) &&
            !takesVectorsForPoints(period, samples))
            return period;
    }
    return best;
}

std::optional<int> floatsByName(const Path& path)
{
    if (lowered(path.filename().string()).ends_with(".pcd.bin"))
        return 5;
    return lowered(path.parent_path().filename().string()) == "velodyne" ? std::optional(4) : std::nullopt;
}

// Whether all but the first half of each record is 0 or NaN, as a missing second return would be.
bool hasEmptySecondHalf(int floats, const std::vector<Sample>& samples)
{
    return floats % 2 == 0 && floats / 2 >= fewestFloats &&
           std::none_of(samples.begin(), samples.end(), [&](const Sample& sample) {
               return sample.place % floats >= floats / 2 && sample.place % floats < floats / 2 + 3 &&
                      std::abs(sample.value) > 0;
           });
}

// The numbers of values a point, up to `most`, that divide the file into whole points.
std::vector<int> countsDividing(const InputFile& file, Scalar type, int most)
{
    std::vector<int> counts;
    for (int count = fewestFloats; count <= most; ++count) {
        if (file.size() % (std::int64_t(type.bytes) * count) == 0)
            counts.push_back(count);
    }
    return counts;
}

// "3, 4 or 6"
std::string countsText(const std::vector<int>& counts)
{
    std::vector<std::string> texts;
    texts.reserve(counts.size());
    for (const int count : counts)
        texts.push_back(std::to_string(count));
    return alternatives(texts);
}

// Read as float32, the low half of a float64 is a wild number, or 0 if the value is a round one.
bool looksLikeHalvesOfDoubles(int floats, const std::vector<Sample>& samples)
{
    constexpr int fewestToTell = 48;
    constexpr double lowestHighHalf = 0.5, highestHighHalf = 16; // those of 30 micrometres and of 30,000 km
    const auto isOfARoundDouble = [&](const Sample& sample) {
        const double size = std::abs(sample.value);
        return (floats % 2 == 0 && sample.place % floats >= 6) || size == 0 ||
               (sample.place % 2 == 1 && size >= lowestHighHalf && size <= highestHighHalf);
    };
    return !looksLikeCoordinates(floats, samples) ||
           (samples.size() >= fewestToTell && std::all_of(samples.begin(), samples.end(), isOfARoundDouble) &&
            std::any_of(samples.begin(), samples.end(),
                        [](const Sample& sample) { return sample.value != 0; }));
}

// The file's values in the precision that makes coordinates of them, or else as float32.
struct Contents {
    Scalar type;
    std::vector<Sample> samples;
    std::optional<int> period;
    bool areCoordinates;
};

template <class Real>
Contents contentsAs(const InputFile& file, std::optional<int> given)
{
    Contents contents{Scalar::of<Real>(), sampleOf<Real>(file), given, false};
    contents.period = given ? given : periodOf(contents.samples);
    const std::vector<int> counts = countsDividing(file, contents.type, longestPeriod);
    contents.areCoordinates = looksLikeCoordinates(
        contents.period.value_or(counts.empty() ? fewestFloats : counts[0]), contents.samples);
    return contents;
}

Contents contentsOf(const InputFile& file, std::optional<int> given)
{
    Contents floats = contentsAs<float>(file, given);
    if (floats.areCoordinates &&
        !looksLikeHalvesOfDoubles(floats.period.value_or(fewestFloats), floats.samples))
        return floats;
    Contents doubles = contentsAs<double>(file, given);
    return doubles.areCoordinates && !doubles.samples.empty() ? doubles : floats;
}

// The distance at which the file's bytes most often repeat, if there is a clear one. In a record, the bytes
// that hold a sign and an exponent, or the top of an integer, are mostly those of the record before.
std::optional<int> recordBytesOf(const InputFile& file)
{
    constexpr int shortest = 6, longest = 64, sampledBytes = 16384;
    constexpr double leastRepeating = 0.1;
    const std::string bytes =
        file.text(std::max<std::int64_t>(0, file.size() - sampledBytes) / 2, sampledBytes);
    std::array<double, longest + 1> repeats{};
    for (size_t i = longest; i < bytes.size(); ++i) {
        for (int length = shortest; length <= longest; ++length)
            repeats[length] += bytes[i] == bytes[i - length];
    }
    const double most = *std::max_element(repeats.begin(), repeats.end());
    for (int length = shortest; length <= longest && most > leastRepeating * double(bytes.size()); ++length) {
        if (repeats[length] > nearlyAsGood * most && file.size() % length == 0)
            return length;
    }
    return std::nullopt;
}

[[noreturn]] void refuseOtherValues(const InputFile& file)
{
    const std::optional<int> length = recordBytesOf(file);
    fail("its values do not look like float32 or float64 coordinates{}; read it with its own record type, as "
         "NumPy's fromfile does, and save x, y, z and intensity in metres with astype('<f4').tofile",
         length
             ? fmt::format(": it seems to hold records of {} bytes, of integers or of mixed types", *length)
             : "");
}

} // namespace

std::string BinLayout::text() const
{
    return fmt::format("{} {} a point", values, type == Scalar::of<float>() ? "floats" : "float64 values");
}

BinLayout binLayoutOf(const InputFile& file, std::optional<int> given)
{
    if (given)
        settings::binFloats.check(*given);
    if (file.size() == 0)
        return {given.value_or(4), Scalar::of<float>()};
    const Contents contents = contentsOf(file, given);
    const std::vector<int> dividing = countsDividing(file, contents.type, longestPeriod);
    const auto divides = [&](int count) { return std::count(dividing.begin(), dividing.end(), count) > 0; };
    if (given) {
        const BinLayout layout{*given, contents.type};
        if (!divides(*given))
            fail("its {} bytes are not whole points of {}; {}", file.size(), layout.text(),
                 dividing.empty() ? "nor would any other number fit" : countsText(dividing) + " would fit");
        return layout;
    }
    if (!contents.areCoordinates || (contents.period && *contents.period < fewestFloats))
        refuseOtherValues(file);
    if (contents.period) {
        const BinLayout layout{*contents.period, contents.type};
        if (!divides(layout.values))
            fail("it looks like {}, but its {} bytes are not whole points; it may be cut short",
                 layout.text(), file.size());
        if (hasEmptySecondHalf(layout.values, contents.samples))
            fail("its layout is unclear: it could be {0} floats a point of which the last {1} are empty, or "
                 "{1} with every "
                 "second point empty; {2} settles it",
                 layout.values, layout.values / 2, settings::binFloats.name);
        if (layout.values > mostUnasked)
            fail("its values repeat every {0} floats; if they begin with x, y and z, {1} {0} reads it",
                 layout.values, settings::binFloats.name);
        return layout;
    }
    if (dividing.empty())
        fail("its {} bytes are not whole points of any number of floats; it may be cut short", file.size());
    // The contents are too few or too uniform to tell.
    constexpr int mostUsual = 6;
    const std::vector<int> usual = countsDividing(file, contents.type, mostUsual);
    const std::optional<int> count = usual.size() == 1 ? usual[0] : floatsByName(file.path());
    if (!count || !divides(*count) || !looksLikeCoordinates(*count, contents.samples))
        fail("its layout is unclear: {} bytes could be {} floats a point; {} settles it", file.size(),
             countsText(dividing), settings::binFloats.name);
    return {*count, contents.type};
}

} // namespace rangeloom
