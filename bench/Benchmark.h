// Times each stage and each baseline against the number of points, on each backend.
#pragma once

#include "core/PointCloud.h"
#include "core/Settings.h"
#include "rangeloom/Progress.h"

namespace rangeloom {

enum class BenchCloud { Cube, Street, Map };

constexpr Choice<BenchCloud, 3> benchClouds{
    "BenchOptions::clouds", "Cloud", "Which clouds to time, as a list", {"cube", "street", "map"}};

constexpr Setting benchPoints{"BenchOptions::mostPoints",
                              "Up to",
                              "",
                              "The largest cloud to time; less where memory is short",
                              1000,
                              limits::points,
                              1e9,
                              0};

struct BenchOptions {
    BackendChoice backend = BackendChoice::Auto; // both, where there is a GPU
    std::vector<BenchCloud> clouds = {BenchCloud::Cube, BenchCloud::Street, BenchCloud::Map};
    std::vector<std::int64_t> sizes = {};
    std::optional<PointCloud> scan = {}; // repeated to make the map; a simulated one if unset
};

// 1K, 10K, 100K, 1M, 9M, 100M and 1B, up to `most`, which is also the last.
std::vector<std::int64_t> benchSizes(std::int64_t most);

struct BenchRow {
    std::string cloud, backend, stage;
    std::int64_t points = 0;
    double medianMs = 0, lowMs = 0, highMs = 0; // low and high are the quartiles
    int runs = 0;
    std::int64_t memoryBytes = 0;         // that the cloud and its image took; for "project" and "indexed"
    std::optional<double> shareRead = {}; // of the points, by a projection through the index
    std::optional<double> agreement = {}; // of a baseline's image with ours, as a share of pixels
};

struct BenchListener {
    std::function<void(const BenchRow&)> row;
    std::function<void(const std::string&)> skipped;
};

void runBenchmark(const BenchOptions& options, const BenchListener& listener, const Progress& progress);

// The map that is timed, for other tools to be timed on the same points.
PointCloud benchMap(const BenchOptions& options, std::int64_t points);

std::string benchCsv(const std::vector<BenchRow>& rows);

} // namespace rangeloom
