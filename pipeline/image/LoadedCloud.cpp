#include "pipeline/image/LoadedCloud.h"

#include "core/Parallel.h"
#include "core/Simd.h"
#include "core/Stopwatch.h"
#include "gpu/spatial/Gather.h"

#include <glm/common.hpp>

namespace rangeloom {
namespace {

bool hasValidPoint(const PointCloud& cloud)
{
    return std::any_of(cloud.axes[0].begin(), cloud.axes[0].end(), [](float x) { return x == x; });
}

} // namespace

void LoadedCloud::load(const PointCloud& cloud)
{
    load([&](DeviceCloud& device) { device.upload(cloud); });
    m_host = cloud;
}

void LoadedCloud::load(const SceneSpec& scene, const Progress& progress)
{
    load([&](DeviceCloud& device) { generateScene(scene, device, progress); });
    m_scene = scene;
    if (scene.hasIntensity())
        m_host.fields.push_back({"intensity"});
}

void LoadedCloud::load(const std::function<void(DeviceCloud&)>& fill)
{
    m_device.replace(fill);
    m_host = {};
    m_scene.reset();
    m_file.reset();
    m_isStreamed = false;
}

void LoadedCloud::load(std::shared_ptr<const StreamedCloud> file, const Progress& progress)
{
    constexpr std::int64_t floatBytes = sizeof(float);
    load([](DeviceCloud& device) { device.resize(0); });
    m_file = std::move(file);
    m_host = m_file->shape();
    m_progress = progress;
    m_isStreamed = !backend().isCuda() || !backend().hasRoomFor(3 * floatBytes * m_file->size());
    if (m_isStreamed)
        return;
    m_device.replace([&](DeviceCloud& device) {
        const PointArrays points = device.resize(m_file->size(), m_host.origin);
        const std::array axes{points.x, points.y, points.z};
        readPieces([&](const PointCloud& piece, std::int64_t first) {
            timeUpload([&] {
                for (int axis = 0; axis < 3; ++axis)
                    backend().upload(axes[axis] + first, piece.axes[axis].data(), floatBytes * piece.size);
            });
        });
    });
}

void LoadedCloud::readPieces(const std::function<void(const PointCloud&, std::int64_t)>& use) const
{
    Stopwatch watch;
    m_file->forEachPiece(
        [&](const PointCloud& piece, std::int64_t first) {
            m_fileTimes.readMs += watch.lapMs();
            use(piece, first);
            watch.lapMs();
        },
        m_progress);
}

void LoadedCloud::timeUpload(const std::function<void()>& upload) const
{
    const Stopwatch watch;
    upload();
    backend().finish();
    m_fileTimes.uploadMs += watch.ms();
}

void LoadedCloud::forEachPiece(const PieceVisitor& visit) const
{
    if (!m_isStreamed)
        return visit(m_device.points(), 0);
    DeviceCloud uploaded(backend());
    readPieces([&](const PointCloud& piece, std::int64_t first) {
        timeUpload([&] { uploaded.upload(piece); });
        visit(uploaded.points(), first);
        backend().finish();
    });
}

void LoadedCloud::project(DepthBuffer& depth, const Projection& projection) const
{
    if (m_isStreamed)
        depth.project([this](const PieceVisitor& visit) { forEachPiece(visit); }, size(), projection);
    else
        depth.project(m_device, projection);
}

bool LoadedCloud::hasValidPoints() const
{
    if (m_file)
        return m_file->hasValidPoints();
    return m_scene || hasValidPoint(m_host);
}

Box LoadedCloud::bounds() const
{
    if (!m_isStreamed)
        return m_device.bounds();
    std::optional<Box> whole;
    BoundedCloud bounded(backend());
    readPieces([&](const PointCloud& piece, std::int64_t) {
        if (!hasValidPoint(piece))
            return;
        bounded.replace([&](DeviceCloud& device) { timeUpload([&] { device.upload(piece); }); });
        const Box &box = bounded.bounds(), before = whole.value_or(box);
        whole = {glm::min(before.low, box.low), glm::max(before.high, box.high)};
    });
    return whole.value_or(Box{origin(), origin()});
}

PointCloud LoadedCloud::pointsInRange(const Projection& view, std::int64_t expected) const
{
    PointCloud found = PointCloud::withSize(expected);
    found.origin = origin();
    std::atomic<std::int64_t> count = 0;
    readPieces([&](const PointCloud& piece, std::int64_t) {
        parallelChunks(
            piece.size, 1 << 14, [&, points = piece.arrays()](std::int64_t begin, std::int64_t end) {
                const SharedArray<float> squared(end - begin);
                vectorised([&, frame = view.frame] {
                    for (std::int64_t i = begin; i < end; ++i)
                        squared[i - begin] = squaredRangeOf(frame(points[i]));
                });
                const SharedArray<std::int32_t> near = indicesWhere(end - begin, [&](std::int64_t i) {
                    const float own = squared[i];
                    return (own > view.minSquared) & (own < view.maxSquared);
                });
                const std::int64_t first = count.fetch_add(near.size());
                for (std::int64_t i = 0; i < std::min(near.size(), expected - first); ++i)
                    found.arrays().set(first + i, points[begin + near[i]]);
            });
    });
    if (count != expected)
        fail("it changed while it was being read");
    return found;
}

PointCloud LoadedCloud::sample(const SharedArray<std::int32_t>& indices) const
{
    if (!m_file)
        return m_host.size > 0 ? m_host.gathered(indices) : PointCloud();
    const Stopwatch watch;
    PointCloud points = m_file->gather(indices);
    m_fileTimes.readMs += watch.ms();
    return points;
}

PointCloud LoadedCloud::winners(const DepthBuffer& depth, const SharedArray<std::int32_t>& indices) const
{
    if (m_file)
        return sample(indices);
    return m_host.size == size() ? m_host.gathered(indices)
                                 : download(depth.heldImage().points, depth.places());
}

PointCloud LoadedCloud::download(const SharedArray<std::int32_t>& places) const
{
    return download(m_device.points(), places);
}

PointCloud LoadedCloud::download(const HeldPoints& points, const SharedArray<std::int32_t>& places) const
{
    const DeviceArray<float> intensity = m_scene && m_scene->hasIntensity()
                                             ? generateIntensity(*m_scene, backend())
                                             : DeviceArray<float>(backend());
    return gatherToHost(backend(), points, origin(), {intensity.data(), sizeof(float)}, places);
}

} // namespace rangeloom
