// A file of k floats a point repeats its pattern every k values: heights are small, intensities are positive,
// and rings are whole numbers. So each value is described by three traits (size, sign, wholeness), and an
// analysis of variance finds the period that explains most of them.
#include "io/clouds/Bin.h"

#include "core/Settings.h"

#include <cmath>
#include <numeric>

namespace rangeloom {
namespace {

constexpr int fewestFloats = int(settings::binFloats.min), mostFloats = int(settings::binFloats.max);
constexpr int longestPeriod = 16; // longer layouts are recognised, so that the refusal can name them

constexpr float largestLogSize = 8;      // about 3 km: one wild value must not outweigh the rest
constexpr double chanceMargin = 3;       // a period must explain three times what chance would
constexpr double leastExplained = 0.05;  // of the variance; below it, the contents show no period
constexpr double nearlyAsGood = 0.9;     // a shorter period that explains this share of the best one wins
constexpr double goodIfSmooth = 0.3;     // or this share, if it divides the best one and reads as a sweep
constexpr double smoothTangent = 0.17;   // 10 degrees: neighbours in a sweep are closer in azimuth
constexpr double leastSmoothShare = 0.8; // of neighbouring points; the rest are gaps and ends of rings
constexpr int fewestPairs = 8;           // to judge smoothness by
constexpr float largestCoordinateM = 1e8f,
                smallestCoordinateM = 1e-30f; // other bytes, read as floats, fall outside
constexpr int valuesPerWildOne = 50;          // real files have a few absurd coordinates too

struct Sample {
    std::int64_t place; // in the stream of floats
    float value;
    std::array<double, 3> traits;
};

// Runs of consecutive values from all over the file.
std::vector<Sample> sampleOf(const InputFile& file)
{
    constexpr std::int64_t runs = 8, runFloats = 480;
    const std::int64_t floats = file.size() / 4;
    const std::int64_t step = std::max(runFloats, floats / runs + 1);
    std::vector<Sample> samples;
    for (std::int64_t start = 0; start < floats; start += step) {
        std::vector<float> run(std::min(runFloats, floats - start));
        file.read(4 * start, run.data(), 4 * std::ssize(run));
        for (std::int64_t i = 0; i < std::ssize(run); ++i) {
            const float value = run[i];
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
        const double dot = double(a[0].value) * b[0].value + double(a[1].value) * b[1].value;
        const double cross = double(a[0].value) * b[1].value - double(a[1].value) * b[0].value;
        ++pairs;
        smooth += std::abs(cross) < smoothTangent * dot;
    }
    return pairs >= fewestPairs && smooth > leastSmoothShare * pairs;
}

bool looksLikeCoordinates(int floats, const std::vector<Sample>& samples)
{
    const auto wild = std::count_if(samples.begin(), samples.end(), [&](const Sample& sample) {
        const float size = std::abs(sample.value);
        return sample.place % floats < 3 && std::isfinite(size) &&
               (size > largestCoordinateM || (size > 0 && size < smallestCoordinateM));
    });
    return valuesPerWildOne * wild <= std::ssize(samples);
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
        if (share > nearlyAsGood ||
            (best % period == 0 && share > goodIfSmooth && sweepsSmoothly(period, samples)))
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

int detectFloats(const InputFile& file)
{
    if (file.size() == 0)
        return 4;
    std::vector<int> fitting;
    for (int floats = fewestFloats; floats <= mostFloats; ++floats) {
        if (file.size() % (std::int64_t(4) * floats) == 0)
            fitting.push_back(floats);
    }
    if (fitting.empty())
        fail("its {} bytes are not whole points of 3, 4, 5 or 6 floats; it may be cut short", file.size());

    const std::vector<Sample> samples = sampleOf(file);
    const std::optional<int> period = periodOf(samples);
    const std::optional<int> floats = period                ? period
                                      : fitting.size() == 1 ? fitting[0]
                                                            : floatsByName(file.path());
    const bool fits = floats && std::count(fitting.begin(), fitting.end(), *floats) > 0;
    if (fits && looksLikeCoordinates(*floats, samples))
        return *floats;
    std::string cause = "its layout is unclear";
    if (!looksLikeCoordinates(floats.value_or(fitting[0]), samples))
        cause = "its values do not look like float32 coordinates";
    else if (period && (*period < fewestFloats || *period > mostFloats))
        cause = fmt::format("its values repeat every {} floats", *period);
    else if (period)
        cause = fmt::format("it looks like {} floats a point, but is cut short", *period);
    fail("{} ({} bytes; tried 3, 4, 5 and 6 floats a point); {} settles it", cause, file.size(),
         settings::binFloats.name);
}

bool holdsRingNumbers(const Field& field)
{
    return std::all_of(field.data<float>(), field.data<float>() + field.rows, [](float value) {
        return value >= 0 && value < limits::beams && value == float(int(value));
    });
}

} // namespace

Table readBin(const InputFile& file, const ReadOptions& options, const Progress& progress)
{
    if (options.binFloats)
        settings::binFloats.check(*options.binFloats);
    const int count = options.binFloats ? *options.binFloats : detectFloats(file);
    const std::int64_t stride = std::int64_t(4) * count;
    if (file.size() % stride != 0)
        fail("its {} bytes are not whole points of {} floats", file.size(), count);
    RecordLayout layout{{{"x"}, {"y"}, {"z"}, {"intensity"}, {"value5"}, {"value6"}}, file.size() / stride};
    layout.fields.resize(count);
    Table table = readBinaryRecords(file, layout, std::endian::little, progress);
    if (count == 5 && holdsRingNumbers(table.fields[4]))
        table.fields[4].name = "ring";
    table.format = fmt::format("binary, {} floats a point", count);
    return table;
}

Table asBinTable(const Table& table)
{
    Table result;
    result.rows = table.rows;
    for (const Field* axis : table.coordinates()) {
        if (axis->type != Scalar::of<float>())
            fail("these coordinates need double precision, which a .bin lacks; write a .pcd or a .ply");
        result.fields.push_back(*axis);
    }
    const Field* intensity = findField(table.fields, "intensity");
    result.fields.push_back(intensity && intensity->count == 1
                                ? intensity->converted(Scalar::of<float>())
                                : Field::wrap("intensity", SharedArray<float>(table.rows, 0.f)));
    return result;
}

} // namespace rangeloom
