#include "core/FieldNames.h"
#include "gpu/spatial/Gather.h"
#include "pipeline/interface/CallerMemory.h"
#include "pipeline/interface/MapData.h"

namespace rangeloom {
namespace {

// From a sample, as for a file.
Vec3 originOfView(const PointsView& view, Backend& backend)
{
    constexpr std::int64_t samples = 256;
    const SharedArray<std::int32_t> indices(std::min(samples, view.count));
    for (std::int64_t i = 0; i < indices.size(); ++i)
        indices[i] = std::int32_t(i * view.count / indices.size());
    return toFloat(originOf(gatherToHost(backend, StridedPoints::of(view, {}), {}, {}, indices).toTable()));
}

} // namespace

void Map::Data::upload(const PointCloud& host)
{
    points.replace([&](DeviceCloud& device) { device.upload(host); });
    if (const Field* field = intensityField(host.fields))
        intensities.share({field->converted(Scalar::of<float>()).storage, field->rows});
}

void Map::Data::copyFromDevice(const PointsView& view)
{
    Backend& backend = context.backend();
    checkView(view, backend);
    const Vec3 origin = originOfView(view, backend);
    float* values = view.intensity ? intensities.resizeAnywhere(view.count) : nullptr;
    points.replace([&](DeviceCloud& device) {
        backend.run(GatherPoints<StridedPoints>{StridedPoints::of(view, origin),
                                                {view.intensity, view.intensityStrideBytes},
                                                nullptr,
                                                device.resize(view.count, {origin.x, origin.y, origin.z}),
                                                values});
    });
}

void Map::Data::finish(const Progress& progress)
{
    if (indexPays(context.backend(), points.size(), SensorModel().pixels()))
        points.buildIndex(progress);
}

Map::Map(const Context& context, const PointsView& points, const Progress& progress)
    : m_data(std::make_unique<Data>(context))
{
    if (points.memory == Memory::Device) {
        m_data->copyFromDevice(points);
    } else {
        checkView(points, context.backend());
        m_data->upload(Cloud(points).data());
    }
    m_data->finish(progress);
}

Map::Map(const Context& context, const Cloud& cloud, const Progress& progress)
    : m_data(std::make_unique<Data>(context))
{
    m_data->upload(m_data->cloud.emplace(cloud.data()));
    m_data->finish(progress);
}

Map::Map(Map&&) noexcept = default;
Map& Map::operator=(Map&&) noexcept = default;
Map::~Map() = default;

std::int64_t Map::size() const
{
    return m_data->points.size();
}

} // namespace rangeloom
