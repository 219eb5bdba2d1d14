#include "bench/BackendBench.h"

#include "bench/BaselinesStage.h"
#include "bench/ScalarLoop.h"
#include "gpu/projection/ReferenceProjector.h"

namespace rangeloom {
namespace {

constexpr std::int64_t mostBaselinePoints = 100'000'000;
constexpr double longestRunMs = 2500;      // a stage that would take longer is left out
constexpr double longestIndexingMs = 6000; // longer, as the rows after it depend on it

} // namespace

const Pose& BackendBench::benchPose()
{
    static const Pose pose = Pose::fromEuler({1.5, -0.7, 0.2}, {1, -2, 30});
    return pose;
}

SensorModel BackendBench::modelFor(BenchCloud cloud)
{
    return cloud == BenchCloud::Cube ? SensorModel{640, 480} : SensorModel{2048, 64, 3, -25};
}

SensorModel BackendBench::beamModel() const
{
    SensorModel model = modelFor(BenchCloud::Map);
    model.setBeams(m_beams);
    return model;
}

BackendBench::BackendBench(Backend& backend, const PointCloud& scan, const BenchListener& listener,
                           const Progress& progress)
    : m_backend(backend), m_listener(listener), m_timer(backend, progress), m_scan(backend)
{
    m_scan.upload(scan);
    if (const auto sweep = findSweep(scan, {}, RingField::IfItFits))
        m_beams = sweep->beams;
}

void BackendBench::run(BenchCloud kind, std::int64_t points)
{
    m_row = {benchClouds.nameOf(kind), m_backend.name(), "", points};
    try {
        if (tooSlow("generate"))
            return;
        timeCloud(kind, points);
        if (kind == BenchCloud::Map && points == 9'000'000)
            timeReach();
        if (kind == BenchCloud::Map && points >= 100'000'000 && !tooSlow("index"))
            timeLongMap();
    } catch (const OutOfMemory& error) {
        skip("the rest", error.what());
    }
}

void BackendBench::skip(const std::string& stage, const std::string& why) const
{
    m_listener.skipped(fmt::format("{} of {} on {}: left out {}: {}", m_row.cloud,
                                   shortCount(double(m_row.points)), m_row.backend, stage, why));
}

bool BackendBench::tooSlow(const std::string& stage)
{
    const double mostMs = stage == "index" ? longestIndexingMs : longestRunMs;
    const bool slow = m_msPerPoint[m_row.cloud + stage] * double(m_row.points) > mostMs;
    if (slow)
        skip(stage == "generate" ? "every stage" : stage,
             fmt::format("{} would take over {:g} s a run", stage, mostMs / 1000));
    return slow;
}

void BackendBench::time(const std::string& stage, const std::function<void()>& work,
                        const std::function<void(BenchRow&)>& finish)
{
    BenchRow row = m_row;
    row.stage = stage;
    m_timer.measure(row, work);
    if (finish)
        finish(row);
    report(row);
}

void BackendBench::report(const BenchRow& row)
{
    if (row.points >= 1'000'000)
        m_msPerPoint[row.cloud + row.stage] = row.medianMs / double(row.points);
    m_listener.row(row);
}

void BackendBench::compare(BenchRow& row, const SharedArray<std::int32_t>& plain,
                           const std::function<int(std::int64_t)>& indexAt, double least)
{
    std::int64_t same = 0;
    for (std::int64_t i = 0; i < plain.size(); ++i)
        same += indexAt(i) == plain[i];
    row.agreement = double(same) / double(plain.size());
    if (*row.agreement < least)
        fail("the image of '{}' agrees with the plain projection in only {:.3f}% of pixels", row.stage,
             100 * *row.agreement);
}

void BackendBench::timeCloud(BenchCloud kind, std::int64_t points)
{
    const std::int64_t before = m_backend.allocatedBytes();
    CloudProjector projector(m_backend);
    projector.load([&](DeviceCloud& cloud) {
        const auto generate = [&] {
            if (kind == BenchCloud::Map)
                repeatScan(m_scan, points, benchMapLengthM, cloud);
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
        projector.setView(ViewPlan{beamModel(), benchPose()});
        time("project beams", project);
    }
    projector.setView(ViewPlan{modelFor(kind), benchPose()});
    time("project", project, [&](BenchRow& row) { row.memoryBytes = m_backend.allocatedBytes() - before; });
    HostImage image;
    time("copy to host", [&] { image = projector.download({}); });
    if (points <= mostBaselinePoints)
        timeBaselines(cloud, projector.projection(), image.index);
    if (!tooSlow("index"))
        timeIndex(projector, kind, image.index, before);
}

void BackendBench::timeBaselines(const DeviceCloud& cloud, const Projection& projection,
                                 const SharedArray<std::int32_t>& ours)
{
    const PointArrays points = cloud.points();
    const auto check = [&](BenchRow& row, double least, const SharedArray<Key>& theirs) {
        compare(
            row, ours, [&](std::int64_t i) { return indexOf(theirs[i]); }, least);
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
void BackendBench::timeReach()
{
    SensorModel model = modelFor(BenchCloud::Map);
    model.maxRangeM = 80;
    const double pointsPerM = double(m_row.points) / benchMapLengthM;
    for (const float lengthM : {200.f, 2000.f}) {
        CloudProjector projector(m_backend);
        m_row.points = std::int64_t(pointsPerM * lengthM);
        projector.load([&](DeviceCloud& cloud) { repeatScan(m_scan, m_row.points, lengthM, cloud); });
        projector.setView(ViewPlan{model, benchPose()});
        time(fmt::format("80 m of {:g} m", lengthM), [&] { projector.project(); });
    }
}

} // namespace rangeloom
