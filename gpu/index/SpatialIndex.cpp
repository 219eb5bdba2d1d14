#include "gpu/index/SpatialIndex.h"

#include "gpu/index/BuildIndexStage.h"
#include "gpu/index/CurveFit.h"
#include "gpu/spatial/BoundsStage.h"

namespace rangeloom {
namespace {

constexpr std::int64_t floatBytes = sizeof(float);
constexpr int mostTopNodes = 2048;
constexpr size_t fewestLevels = 3; // the CPU starts at the third

std::int64_t paddedCount(const PointArrays& points)
{
    return std::int64_t(points.blocks()) * blockPoints;
}

PointArrays arraysAt(void* memory, std::int64_t room, std::int64_t count)
{
    auto* x = static_cast<float*>(memory);
    return {x, x + room, x + 2 * room, count};
}

// Lays out the boxes of every level, and the samples of those above the leaves. Returns their bytes.
std::int64_t placeLevels(std::vector<IndexLevel>& levels, void* memory)
{
    std::int64_t bytes = 0;
    const auto take = [&](std::int64_t more) {
        const std::int64_t offset = std::exchange(bytes, bytes + more);
        return memory ? static_cast<char*>(memory) + offset : nullptr;
    };
    for (IndexLevel& level : levels) {
        const std::int64_t points = std::int64_t(level.nodes) * leafPoints;
        level.boxes = reinterpret_cast<BlockBox*>(take(level.nodes * std::int64_t(sizeof(BlockBox))));
        if (void* samples = take(level.height == 0 ? 0 : 3 * floatBytes * points);
            samples && level.height > 0)
            level.points = arraysAt(samples, points, points);
    }
    return bytes;
}

} // namespace

SpatialIndex::SpatialIndex(Backend& backend, const PointArrays& points, const Progress& progress)
{
    constexpr std::int64_t peakBytesPerPoint = 17; // the sort's, and then the index itself
    m_hasLeavesOnHost = !backend.hasRoomFor(peakBytesPerPoint * paddedCount(points));
    if (m_hasLeavesOnHost)
        buildOnHost(backend, points, progress);
    else
        build(backend, backend, points, progress);
    backend.finish();
}

void SpatialIndex::build(Backend& builder, Backend& user, const PointArrays& points, const Progress& progress)
{
    const auto step = [&](double done) { progress.step("Indexing", done, 1); };
    const auto allocate = [&](std::int64_t bytes) {
        return m_hasLeavesOnHost ? user.allocateOnHost(bytes) : user.allocate(bytes);
    };
    const std::int64_t padded = paddedCount(points);
    step(0);
    m_indexMemory = allocate(padded * std::int64_t(sizeof(std::uint32_t)));
    m_indices = static_cast<std::uint32_t*>(m_indexMemory.get());
    {
        const CurveFit fit(builder, points);
        DeviceArray<std::uint64_t> starts(builder);
        DeviceArray<int> droppedBits(builder);
        DeviceArray<std::uint32_t> codes(builder);
        builder.run(EncodePoints{points,
                                 fit.curve,
                                 {starts.assign(fit.starts), droppedBits.assign(fit.droppedBits), fit.bits},
                                 codes.resize(padded),
                                 m_indices});
        step(0.3);
        builder.run(SortByCode{codes.data(), m_indices, padded});
        builder.finish();
        builder.releaseScratch();
    }
    step(0.7);
    m_leafMemory = allocate(3 * floatBytes * padded);
    const auto leaves = int(padded / leafPoints);
    m_levels = {{0, leaves, leaves, nullptr, arraysAt(m_leafMemory.get(), padded, points.count)}};
    builder.run(PermutePoints{points, m_indices, m_levels[0].points});
    step(0.95);
    addLevels(builder);
}

void SpatialIndex::addLevels(Backend& builder)
{
    do {
        const IndexLevel& below = m_levels.back();
        m_levels.push_back(
            {below.height + 1, (below.nodes + fanOut - 1) / fanOut, below.leaves, nullptr, {}});
    } while (m_levels.size() < fewestLevels || m_levels.back().nodes > mostTopNodes);
    m_levelBytes = placeLevels(m_levels, nullptr);
    m_levelMemory = builder.allocate(m_levelBytes);
    placeLevels(m_levels, m_levelMemory.get());
    builder.run(BoundBlocks<leafPoints>{m_levels[0].points, m_levels[0].boxes});
    for (size_t height = 1; height < m_levels.size(); ++height)
        builder.run(BuildLevel{m_levels[height - 1], m_levels[height]});
}

void SpatialIndex::buildOnHost(Backend& gpu, const PointArrays& points, const Progress& progress)
{
    const std::unique_ptr<Backend> cpu = makeCpuBackend();
    gpu.finish(); // it may still be writing the points
    PointCloud copy;
    if (!gpu.canUse(points.x, Memory::Host)) {
        copy = PointCloud::withSize(points.count);
        const std::array axes{points.x, points.y, points.z};
        for (int axis = 0; axis < 3; ++axis)
            gpu.download(copy.axes[axis].data(), axes[axis], floatBytes * points.count);
    }
    build(*cpu, gpu, copy.size > 0 ? copy.arrays() : points, progress);
    const std::shared_ptr<void> built = std::exchange(m_levelMemory, gpu.allocateAnywhere(m_levelBytes));
    gpu.upload(m_levelMemory.get(), built.get(), m_levelBytes);
    placeLevels(m_levels, m_levelMemory.get());
}

} // namespace rangeloom
