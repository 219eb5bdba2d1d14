// The benchmark's rows for the spatial index.
#include "bench/BackendBench.h"
#include "sim/GenerateStage.h"

namespace rangeloom {
namespace {

// On the path of repeatScan(), in the middle of one of `parts` equal parts of it.
Pose poseAlongMap(const Pose& turned, int part, int parts, double lengthM)
{
    const double x = lengthM * ((part + 0.5) / parts - 0.5);
    return {turned.axes, {x, repeatedPathY(float(x)), turned.position.z}};
}

} // namespace

void BackendBench::timeIndex(CloudProjector& projector, BenchCloud kind,
                             const SharedArray<std::int32_t>& plain, std::int64_t bytesBefore)
{
    std::shared_ptr<const SpatialIndex> index;
    BenchRow built = m_row;
    built.stage = "index";
    m_timer.measure(
        built,
        [&] { index = std::make_shared<SpatialIndex>(m_backend, projector.cloud().device().points()); },
        [&] { index.reset(); });
    report(built);
    projector.adopt(std::move(index));

    time(
        "indexed", [&] { projector.project(); },
        [&](BenchRow& row) {
            const HostImage image = projector.download({});
            compare(
                row, plain, [&](std::int64_t i) { return image.index[i]; }, 1);
            row.memoryBytes = m_backend.allocatedBytes() - bytesBefore;
            row.shareRead = projector.depth().totals().shareRead;
        });
    if (kind != BenchCloud::Map || m_row.points < 1'000'000)
        return;
    timeAlongMap("20 poses", projector, modelFor(kind), benchMapLengthM);
    if (!m_beams.empty())
        timeAlongMap("20 poses beams", projector, beamModel(), benchMapLengthM);
    if (m_row.points == 9'000'000)
        timeManyPoses(projector);
}

// Two rows: that of the median pose, and that of the worst.
void BackendBench::timeAlongMap(const std::string& stage, CloudProjector& projector, const SensorModel& model,
                                float lengthM)
{
    constexpr int poses = 20;
    std::vector<BenchRow> rows(poses, m_row);
    for (int i = 0; i < poses; ++i) {
        projector.setView(ViewPlan{model, poseAlongMap(benchPose(), i, poses, lengthM)});
        m_timer.measure(rows[i], [&] { projector.project(); });
        rows[i].shareRead = projector.depth().totals().shareRead;
    }
    std::sort(rows.begin(), rows.end(),
              [](const BenchRow& a, const BenchRow& b) { return a.medianMs < b.medianMs; });
    rows[poses / 2].stage = stage;
    rows.back().stage = stage + " worst";
    report(rows[poses / 2]);
    report(rows.back());
}

// As Projector::project() does it. The row has the time of one view.
void BackendBench::timeManyPoses(const CloudProjector& projector)
{
    constexpr int poses = 256;
    const BoundedCloud& map = projector.cloud().device();
    ProjectionTables tables(m_backend);
    const Projection projection = tables.make(modelFor(BenchCloud::Map), {}, {});
    std::vector<SensorFrame> frames(poses);
    for (int i = 0; i < poses; ++i)
        frames[i] = frameOf(poseAlongMap(benchPose(), i, poses, benchMapLengthM), map.origin());
    DepthBuffer depth(m_backend);
    DeviceArray<float> range(m_backend);
    DeviceArray<std::int32_t> index(m_backend);
    range.resize(std::int64_t(poses) * projection.pixels());
    index.resize(range.size());
    const auto projectAll = [&] {
        depth.projectEach(map, projection, frames, {}, [&](std::int64_t first, std::int64_t) {
            depth.resolve({.range = range.data() + first * projection.pixels(),
                           .index = index.data() + first * projection.pixels()});
        });
    };
    time("each of 256 poses", projectAll,
         [](BenchRow& row) { row.medianMs /= poses, row.lowMs /= poses, row.highMs /= poses; });
}

// As many points as the last map's, at the density of an ordinary drive.
void BackendBench::timeLongMap()
{
    constexpr float pointsPerM = 1e5;
    const float lengthM = float(m_row.points) / pointsPerM;
    CloudProjector projector(m_backend);
    projector.load([&](DeviceCloud& cloud) { repeatScan(m_scan, m_row.points, lengthM, cloud); });
    projector.buildIndex();
    timeAlongMap(fmt::format("20 poses {:g} km", lengthM / 1000), projector, modelFor(BenchCloud::Map),
                 lengthM);
}

} // namespace rangeloom
