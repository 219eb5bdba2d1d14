#include "core/PointCloud.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Portable.h"
#include "core/Simd.h"
#include "core/UsualFields.h"

#include <glm/common.hpp>

namespace rangeloom {
namespace {

constexpr double farM = 2048; // float32 steps are a quarter of a millimetre from here on
constexpr std::int64_t chunkPoints = 1 << 17;

std::int64_t padded(std::int64_t size)
{
    return blocksFor(size) * blockPoints;
}

void padWithNaN(const PointCloud& cloud)
{
    for (const SharedArray<float>& axis : cloud.axes)
        std::fill(axis.begin() + cloud.size, axis.end(), notANumber);
}

void adoptFloats(PointCloud& cloud, const std::array<const Field*, 3>& columns)
{
    for (int axis = 0; axis < 3; ++axis)
        cloud.axes[axis] = {columns[axis]->storage, padded(cloud.size)};
    parallelChunks(cloud.size, chunkPoints, [&](std::int64_t begin, std::int64_t end) {
        vectorised([&cloud, begin, end] {
            float* __restrict x = cloud.axes[0].data();
            float* __restrict y = cloud.axes[1].data();
            float* __restrict z = cloud.axes[2].data();
            const glm::vec3 origin = cloud.origin;
            for (std::int64_t i = begin; i < end; ++i) {
                const Vec3 p = heldPoint(x[i], y[i], z[i], origin);
                x[i] = p.x;
                y[i] = p.y;
                z[i] = p.z;
            }
        });
    });
}

void convertToFloats(PointCloud& cloud, const std::array<const Field*, 3>& columns)
{
    cloud.axes = PointCloud::withSize(cloud.size).axes;
    parallelChunks(cloud.size, chunkPoints, [&](std::int64_t begin, std::int64_t end) {
        forEachTriple(columns, begin, end,
                      [points = cloud.arrays(), origin = cloud.origin](std::int64_t i, const glm::dvec3& p) {
                          points.set(i, heldPoint(p.x, p.y, p.z, origin));
                      });
    });
}

} // namespace

std::optional<glm::dvec3> firstUsablePoint(const Table& table, std::int64_t begin, std::int64_t end)
{
    const auto columns = table.coordinates();
    for (std::int64_t i = begin; i < end; ++i) {
        const glm::dvec3 p(columns[0]->at(i), columns[1]->at(i), columns[2]->at(i));
        if (const double size = std::abs(p.x) + std::abs(p.y) + std::abs(p.z);
            size > 0 && size < limits::distanceM)
            return p;
    }
    return std::nullopt;
}

glm::dvec3 originOf(const Table& table)
{
    return originOf(table.rows, [&](std::int64_t begin, std::int64_t end) {
        return firstUsablePoint(table, begin, end);
    });
}

// Whole metres between zero and the bulk of the points, so that subtracting them from float32 values
// is exact. It comes from a sample's percentiles: one wild point must not decide it.
glm::dvec3 originOf(std::int64_t rows, const FirstUsable& firstUsable)
{
    constexpr std::int64_t samples = 256;
    const std::int64_t step = rows / samples + 1;
    std::array<std::vector<double>, 3> values;
    for (std::int64_t start = 0; start < rows; start += step) {
        if (const std::optional<glm::dvec3> p = firstUsable(start, std::min(start + step, rows))) {
            for (int axis = 0; axis < 3; ++axis)
                values[axis].push_back((*p)[axis]);
        }
    }
    glm::dvec3 nearest(0.0);
    for (int axis = 0; axis < 3 && !values[0].empty(); ++axis) {
        std::vector<double>& sorted = values[axis];
        std::sort(sorted.begin(), sorted.end());
        nearest[axis] =
            std::clamp(0.0, sorted[sorted.size() / 10], sorted[sorted.size() - 1 - sorted.size() / 10]);
    }
    return originNear(nearest);
}

PointCloud inSensorFrame(const PointCloud& cloud)
{
    PointCloud scan = cloud.transformed(cloud.viewpoint.value_or(Pose()).inverse(), glm::dvec3(0.0));
    scan.viewpoint.reset();
    return scan;
}

glm::dvec3 originNear(const glm::dvec3& position)
{
    const glm::dvec3 size = glm::abs(position);
    return size.x + size.y + size.z >= farM ? glm::round(position) : glm::dvec3(0.0);
}

PointCloud PointCloud::withSize(std::int64_t size)
{
    requireHostMemory(12 * size);
    PointCloud cloud;
    cloud.size = size;
    for (SharedArray<float>& axis : cloud.axes)
        axis = SharedArray<float>(padded(size));
    padWithNaN(cloud);
    return cloud;
}

PointCloud PointCloud::fromTable(Table table, const std::optional<glm::dvec3>& origin)
{
    table.usePreciseCoordinates();
    const auto columns = table.coordinates();
    const bool floats =
        std::all_of(columns.begin(), columns.end(), [](auto* c) { return c->type == Scalar::of<float>(); });
    PointCloud cloud;
    cloud.size = table.rows;
    cloud.origin = origin ? *origin : originOf(table);
    if (floats)
        adoptFloats(cloud, columns);
    else
        convertToFloats(cloud, columns);
    padWithNaN(cloud);
    for (const Field& field : table.fields) {
        if (std::find(columns.begin(), columns.end(), &field) == columns.end())
            cloud.fields.push_back(field);
    }
    cloud.viewpoint = table.viewpoint;
    cloud.gridWidth = table.gridWidth;
    cloud.las = table.las;
    cloud.format = std::move(table.format);
    cloud.notes = std::move(table.notes);
    return cloud;
}

Table PointCloud::toTable(std::optional<Scalar> coordinates) const
{
    Table table;
    table.rows = size;
    table.viewpoint = viewpoint;
    table.las = las;
    bool floatsHoldIt = true;
    for (int axis = 0; axis < 3; ++axis) {
        Field column{std::string(1, "xyz"[axis]), Scalar::of<float>(), 1, size, axes[axis].storage()};
        if (origin != glm::dvec3(0.0)) {
            column = column.converted(Scalar::of<double>());
            std::for_each_n(column.data<double>(), size, [&](double& value) {
                value += origin[axis];
                floatsHoldIt &= float(value) == value || std::isnan(value);
            });
        }
        table.fields.push_back(column);
    }
    for (Field& column : table.fields)
        column =
            column.converted(coordinates.value_or(floatsHoldIt ? Scalar::of<float>() : Scalar::of<double>()));
    for (const Field& field : fields)
        addUnique(table.fields, field);
    return table;
}

void PointCloud::setPoint(std::int64_t i, const glm::dvec3& point) const
{
    for (int axis = 0; axis < 3; ++axis)
        axes[axis][i] = float(point[axis] - origin[axis]);
}

PointCloud PointCloud::gathered(const SharedArray<std::int32_t>& indices) const
{
    PointCloud result = *this;
    result.size = indices.size();
    result.gridWidth = 0;
    for (SharedArray<float>& axis : result.axes)
        axis = {Field::wrap("", axis).gathered(indices).storage, padded(result.size)};
    padWithNaN(result);
    for (Field& field : result.fields)
        field = field.gathered(indices);
    return result;
}

PointCloud PointCloud::transformed(const Pose& motion, const glm::dvec3& newOrigin) const
{
    if (motion == Pose() && newOrigin == origin)
        return *this;
    PointCloud result = *this;
    result.axes = withSize(size).axes;
    result.origin = newOrigin;
    if (viewpoint)
        result.viewpoint = motion * *viewpoint;
    parallelChunks(size, chunkPoints, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i)
            result.setPoint(i, motion * point(i));
    });
    turnNormals(result.fields, motion);
    return result;
}

} // namespace rangeloom
