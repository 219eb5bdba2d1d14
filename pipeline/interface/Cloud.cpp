#include "rangeloom/Cloud.h"

#include "core/Text.h"
#include "io/clouds/CloudFile.h"
#include "pipeline/interface/CallerMemory.h"

namespace rangeloom {
namespace {

PointCloud copyOf(const PointsView& points)
{
    if (points.memory != Memory::Host)
        fail<UsageError>(
            "a Cloud copies points from host memory; a Map or a Projector takes them on the device");
    checkView(points, *makeCpuBackend());
    return copyOfPoints(points);
}

} // namespace

Cloud::Cloud() : Cloud(PointCloud::withSize(0)) {}

Cloud::Cloud(const PointCloud& data) : m_data(std::make_shared<PointCloud>(data)) {}

Cloud::Cloud(const PointsView& points) : Cloud(copyOf(points)) {}

Cloud Cloud::withField(const std::string& name, char kind, int bytes, const void* first,
                       std::int64_t strideBytes) const
{
    checkFieldName(name);
    if (size() > 0 && (!first || std::abs(strideBytes) < bytes))
        fail<UsageError>("the field {} needs a pointer, and a stride in bytes", excerpt(name));
    PointCloud cloud = *m_data;
    std::erase_if(cloud.fields, [&](const Field& field) { return field.name == name; });
    cloud.fields.push_back(copyStrided(name, {kind, bytes}, first, size(), strideBytes));
    return Cloud(cloud);
}

Cloud Cloud::withViewpoint(const Pose& sensor) const
{
    sensor.validate();
    PointCloud cloud = *m_data;
    cloud.viewpoint = sensor;
    cloud.poseInWorld.reset();
    return Cloud(cloud);
}

std::int64_t Cloud::size() const
{
    return m_data->size;
}

Vector3 Cloud::point(std::int64_t index) const
{
    if (index < 0 || index >= size())
        fail<UsageError>("there is no point {} among {}", index, size());
    return m_data->point(index);
}

std::optional<Pose> Cloud::viewpoint() const
{
    return m_data->viewpoint;
}

std::optional<Pose> Cloud::poseInWorld() const
{
    return m_data->poseInWorld;
}

std::vector<std::string> Cloud::fieldNames() const
{
    return namesOf(m_data->fields);
}

std::vector<double> Cloud::field(const std::string& name) const
{
    const Field* field = findField(m_data->fields, name);
    if (!field)
        fail("the cloud has no field {}; it has {}", excerpt(name),
             m_data->fields.empty() ? "none" : joined(fieldNames()));
    return field->values<double>();
}

const std::vector<std::string>& Cloud::notes() const
{
    return m_data->notes;
}

std::vector<std::string> Cloud::write(const Path& path) const
{
    Table table = m_data->toTable();
    table.viewpoint = table.viewpoint ? table.viewpoint : poseInWorld();
    std::vector<std::string> notes = writeCloudFile(path, table);
    if (const CloudFormat& format = CloudWriter::formatOf(path);
        table.viewpoint.value_or(Pose()) != Pose() && !format.readViewpoint)
        notes.push_back(fmt::format("a {} has no place for the viewpoint", format.extension));
    return notes;
}

} // namespace rangeloom
