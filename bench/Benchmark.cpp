#include "bench/Benchmark.h"

#include "bench/BaselinesStage.h"
#include "bench/ColdTimer.h"
#include "bench/ScalarLoop.h"
#include "gpu/projection/ReferenceProjector.h"
#include "pipeline/image/CloudProjector.h"
#include "sim/Drive.h"

#include <map>
#include <numeric>

namespace rangeloom {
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
    PointCloud scan = options.scan ? inSensorFrame(*options.scan) : driveScan({}, 0);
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
        if (const auto sweep = findSweep(scan, {}, RingField::IfItFits))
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
        CloudProjector projector(m_backend);
        projector.load([&](DeviceCloud& cloud) {
            const auto generate = [&] {
                if (kind == BenchCloud::Map)
                    repeatScan(m_scan, points, mapLengthM, cloud);
                else
                    generateScene({kind == BenchCloud::Cube ? Scene::Cube : Scene::Street, points}, cloud);
            };
            if (kind == BenchCloud::Cube) {
                generate();
                time("write floor", [&] { m_backend.run(WriteFloor{cloud.points()}); });
            }
            time("generate", generate);
        });
        const DeviceCloud& cloud = projector.cloud().device().cloud();
        time("bounds",
             [&] { projector.load([](DeviceCloud&) {}); }); // the points stay, so only their boxes are found
        time("floor", [&] { m_backend.run(ReadFloor{cloud.points(), m_timer.sink()}); });

        const auto project = [&] { projector.project(); };
        if (kind == BenchCloud::Map && !m_beams.empty()) {
            SensorModel model = modelFor(kind);
            model.setBeams(m_beams);
            projector.setView(ViewPlan{model, benchPose()});
            time("project beams", project);
        }
        projector.setView(ViewPlan{modelFor(kind), benchPose()});
        time("project", project,
             [&](BenchRow& row) { row.memoryBytes = m_backend.allocatedBytes() - before; });
        HostImage image;
        time("copy to host", [&] { image = projector.download({}); });
        if (points <= mostBaselinePoints)
            timeBaselines(cloud, projector.projection(), image.index);
    }

    void timeBaselines(const DeviceCloud& cloud, const Projection& projection,
                       const SharedArray<std::int32_t>& ours)
    {
        const PointArrays points = cloud.points();
        const auto check = [&](BenchRow& row, double least, const SharedArray<Key>& theirs) {
            std::int64_t same = 0;
            for (std::int64_t i = 0; i < ours.size(); ++i)
                same += indexOf(theirs[i]) == ours[i];
            row.agreement = double(same) / double(ours.size());
            if (*row.agreement < least)
                fail("the baseline '{}' agrees with Rangeloom in only {:.3f}% of pixels", row.stage,
                     100 * *row.agreement);
        };
        if (!tooSlow("textbook")) {
            DeviceArray<PixelPair> pixels(m_backend);
            const SharedArray<PixelPair> host(points.count);
            pixels.resize(points.count);
            time("textbook", [&] {
                m_backend.run(Textbook{points, projection, pixels.data()});
                m_backend.download(host.data(), pixels.data(), host.bytes());
            });
        }
        if (!tooSlow("sort")) {
            ReferenceProjector reference(m_backend);
            time(
                "sort", [&] { reference.project(cloud, projection); },
                [&](BenchRow& row) { check(row, 1, reference.keys()); });
        }
        if (!m_backend.isCuda() && !tooSlow("scalar loop")) {
            const int threads = m_backend.teamsFor(points.count, projection.pixels(), 1);
            const SharedArray<Key> keys(std::int64_t(threads) * projection.pixels());
            // It rounds differently, so points on the border of a pixel may land in the next.
            time(
                "scalar loop", [&] { scalarLoop(points, projection, keys.data(), threads); },
                [&](BenchRow& row) { check(row, 0.99, keys); });
        }
    }

    // The same density of scans along two lengths, with the range limited to 80 m.
    void timeReach()
    {
        SensorModel model = modelFor(BenchCloud::Map);
        model.maxRangeM = 80;
        const double pointsPerM = double(m_row.points) / mapLengthM;
        for (const float lengthM : {200.f, 2000.f}) {
            CloudProjector projector(m_backend);
            m_row.points = std::int64_t(pointsPerM * lengthM);
            projector.load([&](DeviceCloud& cloud) { repeatScan(m_scan, m_row.points, lengthM, cloud); });
            projector.setView(ViewPlan{model, benchPose()});
            time(fmt::format("80 m of {:g} m", lengthM), [&] { projector.project(); });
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
    DeviceCloud scan(*backend);
    scan.upload(scanOf(options));
    LoadedCloud map(*backend);
    map.load([&](DeviceCloud& cloud) { repeatScan(scan, points, mapLengthM, cloud); });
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

} // namespace rangeloom
