#include "bench/Benchmark.h"

#include "bench/ColdTimer.h"
#include "jobs/Projector.h"
#include "jobs/sequence/Drive.h"

#include <map>
#include <numeric>

namespace rl {
namespace {

constexpr float mapLengthM = 100;
constexpr std::int64_t mostBaselinePoints = 100'000'000;
constexpr double longestRunMs = 2500; // a stage that would take longer is left out

const Pose& benchPose()
{
    static const Pose pose = Pose::fromEuler({1.5, -0.7, 0.2}, {1, -2, 30});
    return pose;
}

SensorModel modelFor(BenchCloud cloud)
{
    return cloud == BenchCloud::Cube ? SensorModel{640, 480} : SensorModel{2048, 64, 3, -25};
}

PointCloud scanOf(const BenchOptions& options)
{
    PointCloud scan = options.scan ? inSensorFrame(*options.scan) : simulateDrive({.scans = 1}).read(0);
    if (scan.size == 0)
        fail("the scan to repeat has no points");
    return scan;
}

// One backend's part of the sweep.
class Bench {
public:
    Bench(Backend& backend, const PointCloud& scan, const BenchListener& listener, const Progress& progress)
        : m_backend(backend), m_listener(listener), m_timer(backend, progress), m_scan(backend)
    {
        m_scan.upload(scan);
        if (const auto sweep = findSweep(scan, {}, false))
            m_beams = sweep->beams;
    }

    void run(BenchCloud kind, std::int64_t points)
    {
        m_row = {benchClouds.nameOf(kind), m_backend.name(), "", points};
        try {
            if (tooSlow("generate"))
                return;
            timeCloud(kind, points);
            if (kind == BenchCloud::Map && points == 9'000'000)
                timeReach();
        } catch (const OutOfMemory& error) {
            skip("the rest", error.what());
        }
    }

private:
    void skip(const std::string& stage, const std::string& why) const
    {
        m_listener.skipped(fmt::format("{} of {} on {}: left out {}: {}", m_row.cloud,
                                       shortCount(double(m_row.points)), m_row.backend, stage, why));
    }

    bool tooSlow(const std::string& stage)
    {
        const bool slow = m_msPerPoint[m_row.cloud + stage] * double(m_row.points) > longestRunMs;
        if (slow)
            skip(stage == "generate" ? "every stage" : stage,
                 fmt::format("{} would take over {:g} s a run", stage, longestRunMs / 1000));
        return slow;
    }

    // `finish` completes the row, after the runs.
    void time(const std::string& stage, const std::function<void()>& work,
              const std::function<void(BenchRow&)>& finish = {})
    {
        BenchRow row = m_row;
        row.stage = stage;
        m_timer.measure(row, work);
        if (row.points >= 1'000'000)
            m_msPerPoint[row.cloud + stage] = row.medianMs / double(row.points);
        if (finish)
            finish(row);
        m_listener.row(row);
    }

    void timeCloud(BenchCloud kind, std::int64_t points)
    {
        const std::int64_t before = m_backend.allocatedBytes();
        DeviceCloud cloud(m_backend);
        DepthBuffer depth(m_backend);
        SensorLens tables(m_backend);
        const auto generate = [&] {
            if (kind == BenchCloud::Map)
                cloud.repeat(m_scan, points, mapLengthM);
            else
                cloud.generate({kind == BenchCloud::Cube ? Scene::Cube : Scene::Street, points});
        };
        if (kind == BenchCloud::Cube) {
            generate();
            time("write floor", [&] { runBaseline(m_backend, WriteFloor{cloud.points()}); });
        }
        time("generate", generate);
        time("bounds", [&] { cloud.measure(); });
        time("floor", [&] { runBaseline(m_backend, ReadFloor{cloud.points(), m_timer.sink()}); });

        Lens lens{};
        const auto project = [&] {
            depth.project(cloud, lens);
            depth.resolveForHost();
        };
        if (kind == BenchCloud::Map && !m_beams.empty()) {
            SensorModel model = modelFor(kind);
            model.setBeams(m_beams);
            lens = tables.make(model, benchPose(), {});
            time("project beams", project);
        }
        lens = tables.make(modelFor(kind), benchPose(), {});
        time("project", project,
             [&](BenchRow& row) { row.memoryBytes = m_backend.allocatedBytes() - before; });
        RangeImage image;
        time("copy to host", [&] { image = depth.download(cloud, {}); });
        if (points <= mostBaselinePoints)
            timeBaselines(cloud.points(), lens, image.index);
    }

    void timeBaselines(const Points& points, const Lens& lens, const Buffer<std::int32_t>& ours)
    {
        const auto check = [&](BenchRow& row, double least, const auto& indexAt) {
            std::int64_t same = 0;
            for (std::int64_t i = 0; i < ours.size(); ++i)
                same += indexAt(i) == ours[i];
            row.agreement = double(same) / double(ours.size());
            if (*row.agreement < least)
                fail("the baseline '{}' agrees with Rangeloom in only {:.3f}% of pixels", row.stage,
                     100 * *row.agreement);
        };
        if (!tooSlow("textbook")) {
            DeviceArray<PixelPair> pixels(m_backend);
            const Buffer<PixelPair> host(points.count);
            pixels.resize(points.count);
            time("textbook", [&] {
                runBaseline(m_backend, Textbook{points, lens, pixels.data()});
                m_backend.download(host.data(), pixels.data(), host.bytes());
            });
        }
        if (!tooSlow("sort")) {
            DeviceArray<Key> order(m_backend);
            DeviceArray<int> indices(m_backend), image(m_backend);
            DeviceArray<char> scratch(m_backend);
            const std::int64_t scratchBytes = m_backend.isCuda() ? 14 * points.count + (16 << 20) : 0;
            m_backend.requireMemory(26 * points.count);
            const SortBased sort{points,
                                 lens,
                                 order.resize(points.count),
                                 indices.resize(points.count),
                                 image.resize(lens.pixels()),
                                 scratch.resize(scratchBytes),
                                 scratchBytes};
            time(
                "sort", [&] { runBaseline(m_backend, sort); },
                [&](BenchRow& row) {
                    check(row, 1, [theirs = image.download()](std::int64_t i) { return theirs[i]; });
                });
        }
        if (!m_backend.isCuda() && !tooSlow("scalar loop")) {
            const int threads = m_backend.teamsFor(points.count, lens.pixels());
            const Buffer<Key> keys(std::int64_t(threads) * lens.pixels());
            // Its other rounding moves the points on a pixel's border.
            time(
                "scalar loop", [&] { scalarLoop(points, lens, keys.data(), threads); },
                [&](BenchRow& row) { check(row, 0.99, [&](std::int64_t i) { return indexOf(keys[i]); }); });
        }
    }

    // The same density of scans along two lengths, with the range limited to 80 m.
    void timeReach()
    {
        SensorModel model = modelFor(BenchCloud::Map);
        model.maxRangeM = 80;
        const double pointsPerM = double(m_row.points) / mapLengthM;
        for (const float lengthM : {200.f, 2000.f}) {
            DeviceCloud cloud(m_backend);
            DepthBuffer depth(m_backend);
            m_row.points = std::int64_t(pointsPerM * lengthM);
            cloud.repeat(m_scan, m_row.points, lengthM);
            cloud.measure();
            const Lens lens = SensorLens(m_backend).make(model, benchPose(), {});
            time(fmt::format("80 m of {:g} m", lengthM), [&] {
                depth.project(cloud, lens);
                depth.resolveForHost();
            });
        }
    }

    Backend& m_backend;
    const BenchListener& m_listener;
    ColdTimer m_timer;
    DeviceCloud m_scan;
    std::vector<Beam> m_beams;
    BenchRow m_row;
    std::map<std::string, double> m_msPerPoint;
};

} // namespace

std::vector<std::int64_t> benchSizes(std::int64_t most)
{
    std::vector<std::int64_t> sizes{1000, 10'000, 100'000, 1'000'000, 9'000'000, 100'000'000, 1'000'000'000};
    std::erase_if(sizes, [&](std::int64_t size) { return size >= most; });
    sizes.push_back(most);
    return sizes;
}

void runBenchmark(const BenchOptions& options, const BenchListener& listener, const Progress& progress)
{
    std::vector<std::unique_ptr<Backend>> backends;
    ChosenBackend first = chooseBackend(options.backend);
    if (options.backend == BackendChoice::Auto && !first.backend->isCuda())
        listener.skipped("left out the GPU: " + first.reason);
    backends.push_back(std::move(first.backend));
    if (options.backend == BackendChoice::Auto && backends[0]->isCuda())
        backends.push_back(makeCpuBackend());

    const PointCloud scan = scanOf(options);
    const auto steps = double(backends.size() * options.clouds.size() * options.sizes.size());
    double done = 0;
    for (const auto& backend : backends) {
        Bench bench(*backend, scan, listener, progress);
        for (const BenchCloud cloud : options.clouds) {
            for (const std::int64_t points : options.sizes) {
                progress.step(fmt::format("{} of {} on {}", benchClouds.nameOf(cloud),
                                          shortCount(double(points)), backend->name()),
                              done++, steps);
                bench.run(cloud, points);
            }
        }
    }
}

PointCloud benchMap(const BenchOptions& options, std::int64_t points)
{
    const auto backend = makeCpuBackend();
    DeviceCloud scan(*backend), map(*backend);
    scan.upload(scanOf(options));
    map.repeat(scan, points, mapLengthM);
    return map.gather(indicesWhere(points, [](std::int64_t) { return true; }));
}

std::string benchCsv(const std::vector<BenchRow>& rows)
{
    std::string text = "cloud,points,backend,stage,median_ms,low_ms,high_ms,runs,memory_bytes,agreement\n";
    for (const BenchRow& row : rows) {
        text += fmt::format("{},{},{},{},{:.6g},{:.6g},{:.6g},{},{},{}\n", row.cloud, row.points, row.backend,
                            row.stage, row.medianMs, row.lowMs, row.highMs, row.runs,
                            row.memoryBytes ? std::to_string(row.memoryBytes) : "",
                            row.agreement ? fmt::format("{:.6f}", *row.agreement) : "");
    }
    return text;
}

} // namespace rl
