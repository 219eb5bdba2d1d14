#include "pipeline/training/BatchScan.h"

#include "core/Colours.h"
#include "core/FieldNames.h"
#include "core/HostImage.h"
#include "core/Limits.h"
#include "pipeline/image/CloudSurvey.h"
#include "pipeline/interface/CallerMemory.h"

namespace rangeloom {
namespace {

Field copyOfValues(const std::string& name, const StridedValues& values, std::int64_t count)
{
    return copyStrided(name, {values.kind, values.bytes}, values.first, count, values.stride);
}

} // namespace

BatchScan::BatchScan(const Cloud& cloud) : m_fields(cloud.data().fields), m_cloud(cloud.data())
{
    const PointArrays axes = m_cloud->arrays();
    m_points = {.x = axes.x, .y = axes.y, .z = axes.z, .count = axes.count, .strideBytes = sizeof(float)};
    for (const Field& field : m_fields)
        m_values.push_back({field.data(), field.rowBytes(), field.type.kind, std::uint8_t(field.type.bytes)});
}

BatchScan::BatchScan(const PointsView& points, std::int64_t columns, std::int64_t columnStrideBytes)
    : m_points(points)
{
    if (points.count > limits::points || columns > limits::fields)
        fail<UsageError>("a cloud holds at most {} points, of {} values each", countText(limits::points),
                         limits::fields);
    const Scalar type = scalarOf(points);
    for (std::int64_t column = 3; column < columns; ++column) {
        m_fields.push_back({column == 3 ? "intensity" : fmt::format("value{}", column + 1), type});
        m_values.push_back({static_cast<const char*>(points.x) + column * columnStrideBytes,
                            points.strideBytes, type.kind, std::uint8_t(type.bytes)});
    }
    m_hasFiveColumns = columns == 5;
}

void BatchScan::setField(const std::string& name, const StridedValues& values)
{
    checkFieldName(name);
    const auto place = std::ranges::find(m_fields, name, &Field::name) - m_fields.begin();
    m_fields.resize(std::max<size_t>(m_fields.size(), place + 1));
    m_values.resize(m_fields.size());
    m_fields[place] = {name, {values.kind, values.bytes}};
    m_values[place] = values;
}

const StridedValues* BatchScan::valuesOf(const std::string& channel) const
{
    const Field* field = findField(m_fields, channel);
    if (!field && lowered(channel) == "intensity")
        field = intensityField(m_fields);
    return field && field->count == 1 && !isPackedColour(*field) ? &m_values[field - m_fields.data()]
                                                                 : nullptr;
}

const StridedValues& BatchScan::requireValuesOf(const std::string& channel) const
{
    if (const StridedValues* values = valuesOf(channel))
        return *values;
    requireChannel(m_fields, channel);
    fail<UsageError>("the channel {} must be one plain number for each point", excerpt(channel));
}

PointsView BatchScan::withIntensity() const
{
    PointsView view = m_points;
    if (const StridedValues* values = valuesOf("intensity");
        values && values->kind == 'F' && values->bytes == 4) {
        view.intensity = static_cast<const float*>(values->first);
        view.intensityStrideBytes = values->stride;
    }
    return view;
}

bool BatchScan::needsNoSurvey() const
{
    const Pose stated = statedPose();
    if (!hasPlainCoordinates() || originNear(positionOf(stated)) != glm::dvec3(0.0) ||
        (!pose && stated != Pose()))
        return false;
    return plainlySurroundOrigin(StridedPoints::of(m_points, {}));
}

Cloud BatchScan::cloud(RingColumn column) const
{
    PointCloud cloud = m_cloud ? *m_cloud : copyOfPoints(m_points);
    cloud.fields = m_fields;
    for (size_t i = 0; i < m_fields.size(); ++i) {
        if (!m_fields[i].storage && m_fields[i].count == 1)
            cloud.fields[i] = copyOfValues(m_fields[i].name, m_values[i], m_points.count);
    }
    if (m_hasFiveColumns && !findField(m_fields, "ring") && holdsRingNumbers(cloud.fields[1])) {
        if (column == RingColumn::AlsoAsStated)
            cloud.fields.push_back(Field(cloud.fields[1]));
        cloud.fields[1].name = "ring";
    }
    return Cloud(cloud);
}

} // namespace rangeloom
