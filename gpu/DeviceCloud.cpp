#include "gpu/DeviceCloud.h"

#include "gpu/Stage.h"
#include "gpu/StreetLayout.h"

namespace rl {
namespace {

// Runs `generate(first, end)` in parts short enough to report progress between, and to cancel.
template <class Generate>
void inParts(Backend& backend, std::int64_t count, std::int64_t cpuPart, const Progress& progress,
             const Generate& generate)
{
    const std::int64_t part = backend.isCuda() ? 1 << 27 : cpuPart;
    for (std::int64_t first = 0; first < count; first += part) {
        progress.step("Generating", double(first), double(count));
        generate(first, std::min(count, first + part));
        if (progress.cancelled)
            backend.finish();
    }
}

} // namespace

DeviceCloud::DeviceCloud(Backend& backend)
    : m_backend(&backend), m_axes{DeviceArray<float>(backend), DeviceArray<float>(backend),
                                  DeviceArray<float>(backend)},
      m_blocks(backend), m_tally(backend)
{
}

void DeviceCloud::allocate(std::int64_t size)
{
    const std::int64_t padded = blocksFor(size) * blockPoints;
    if (size > m_size)
        m_backend->requireMemory(12 * padded);
    m_size = size;
    for (DeviceArray<float>& axis : m_axes) // bytes of 0xFF make a NaN
        m_backend->fill(axis.resize(padded) + size, 0xFF, 4 * (padded - size));
    m_host = {};
    m_scene.reset();
}

void DeviceCloud::upload(const PointCloud& cloud)
{
    if (m_backend->isCuda() && cloud.size > m_size)
        m_backend->requireMemory(12 * cloud.size);
    for (int axis = 0; axis < 3; ++axis)
        m_axes[axis].share(cloud.axes[axis]);
    m_size = cloud.size;
    m_host = cloud;
    m_scene.reset();
}

void DeviceCloud::generate(const SceneSpec& spec, const Progress& progress)
{
    allocate(spec.points);
    m_scene = spec;
    if (spec.scene == Scene::Street) {
        m_host.fields.push_back({"intensity"});
        return generateStreet(points(), nullptr, progress);
    }
    inParts(*m_backend, m_size, 1 << 24, progress, [&](std::int64_t first, std::int64_t end) {
        m_backend->run(GenerateCube{points(), first, end, scramble(spec.seed)});
    });
}

void DeviceCloud::generateStreet(const Points& points, float* intensity, const Progress& progress) const
{
    const float reach = GenerateStreet::lengthM / 2 + GenerateStreet::rangeM;
    const StreetLayout layout({m_scene->seed}, -reach, reach);
    DeviceArray<Solid> solids(*m_backend);
    DeviceArray<int> cellStarts(*m_backend);
    DeviceArray<float> ground(*m_backend);
    Street street = layout.street();
    street.solids = solids.assign(layout.solids);
    street.cellStarts = cellStarts.assign(layout.cellStarts);
    street.groundAtStart = ground.assign(layout.groundAtStart);
    inParts(*m_backend, m_size, 1 << 19, progress, [&](std::int64_t first, std::int64_t end) {
        m_backend->run(GenerateStreet{points, intensity, first, end, scramble(m_scene->seed), street});
    });
    m_backend->finish();
}

DeviceArray<float> DeviceCloud::generateIntensity() const
{
    DeviceArray<float> intensity(*m_backend);
    generateStreet({nullptr, nullptr, nullptr, m_size}, intensity.resize(m_size), {});
    return intensity;
}

void DeviceCloud::repeat(const DeviceCloud& scan, std::int64_t count, float lengthM)
{
    allocate(count);
    m_backend->run(Repeat{scan.points(), points(), lengthM});
}

bool DeviceCloud::isUnordered() const
{
    if (!m_unordered && m_blocks.size() > 0) {
        Block sample{};
        m_backend->download(&sample, blocks() + m_blocks.size() / 2, sizeof(Block));
        const Box all = bounds();
        const Vec3 span = sample.high - sample.low;
        m_unordered =
            glm::all(glm::greaterThan(glm::dvec3(span.x, span.y, span.z), 0.8 * (all.high - all.low)));
    }
    return m_unordered.value_or(false);
}

void DeviceCloud::measure()
{
    m_unordered.reset();
    m_backend->run(Bounds{points(), m_blocks.resize(blocksFor(m_size)), m_tally.resizeFilled(tallySlots, 0)});
}

Box DeviceCloud::bounds() const
{
    const Tally tally = sumTallies(*m_backend, m_tally.data());
    Box box{origin(), origin()};
    for (int axis = 0; axis < 3 && !tally.spans[axis].empty(); ++axis) {
        box.low[axis] += tally.spans[axis].low();
        box.high[axis] += tally.spans[axis].high();
    }
    return box;
}

PointCloud DeviceCloud::gather(const Buffer<std::int32_t>& indices) const
{
    if (m_host.size == m_size)
        return m_host.gathered(indices);
    DeviceArray<int> wanted(*m_backend);
    DeviceArray<float> picked(*m_backend);
    wanted.share(indices);
    const auto pick = [&](const float* values, float* to) {
        m_backend->run(Gather{values, wanted.data(), indices.size(), picked.resize(indices.size())});
        m_backend->download(to, picked.data(), 4 * indices.size());
    };
    PointCloud result = PointCloud::withSize(indices.size());
    for (int axis = 0; axis < 3; ++axis)
        pick(m_axes[axis].data(), result.axes[axis].data());
    for (const Field& field : m_host.fields)
        pick(generateIntensity().data(),
             result.fields.emplace_back(field.withRows(indices.size())).data<float>());
    return result;
}

} // namespace rl
