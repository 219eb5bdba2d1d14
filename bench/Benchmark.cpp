#include "bench/Benchmark.h"

#include "bench/BackendBench.h"
#include "sim/Drive.h"

namespace rangeloom {
namespace {

PointCloud scanOf(const BenchOptions& options)
{
    PointCloud scan = options.scan ? inSensorFrame(*options.scan) : driveScan({}, 0);
    if (scan.size == 0)
        fail("the scan to repeat has no points");
    return scan;
}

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
        BackendBench bench(*backend, scan, listener, progress);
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
    map.load([&](DeviceCloud& cloud) { repeatScan(scan, points, benchMapLengthM, cloud); });
    return map.download(indicesWhere(points, [](std::int64_t) { return true; }));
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
