#include "core/Table.h"

#include "core/Error.h"
#include "core/Parallel.h"
#include "core/Text.h"

#include <glm/common.hpp>

#include <cmath>
#include <mutex>

namespace rangeloom {

std::array<const Field*, 3> Table::coordinates() const
{
    const std::array found{findField(fields, "x"), findField(fields, "y"), findField(fields, "z")};
    for (const Field* field : found) {
        if (!field)
            fail("it has no x, y and z; its fields are: {}",
                 fields.empty() ? "none" : joined(namesOf(fields)));
        if (field->count != 1)
            fail("its field {} has {} values a point, not 1", field->name, field->count);
    }
    return found;
}

void Table::usePreciseCoordinates()
{
    for (const Field& precise : std::exchange(preciseCoordinates, {}))
        fields[findField(fields, precise.name) - fields.data()] = precise;
}

Table Table::gathered(const SharedArray<std::int32_t>& indices) const
{
    Table result = *this;
    result.rows = indices.size();
    result.gridWidth = 0;
    for (Field& field : result.fields)
        field = field.gathered(indices);
    for (Field& field : result.preciseCoordinates)
        field = field.gathered(indices);
    return result;
}

void transformTriple(std::vector<Field>& fields, const std::array<const Field*, 3>& triple,
                     const Pose& motion)
{
    std::array<Field, 3> before, after;
    for (int axis = 0; axis < 3; ++axis) {
        before[axis] = triple[axis]->converted(Scalar::of<double>());
        after[axis] = before[axis].withRows(before[axis].rows);
    }
    parallelChunks(before[0].rows, 1 << 17, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t i = begin; i < end; ++i) {
            const glm::dvec3 moved =
                motion * glm::dvec3(before[0].data<double>()[i], before[1].data<double>()[i],
                                    before[2].data<double>()[i]);
            for (int axis = 0; axis < 3; ++axis)
                after[axis].data<double>()[i] = moved[axis];
        }
    });
    for (int axis = 0; axis < 3; ++axis)
        fields[triple[axis] - fields.data()] = after[axis].converted(triple[axis]->type);
}

FiniteBounds finiteBounds(const Table& table)
{
    const auto axes = table.coordinates();
    const auto add = [](FiniteBounds& to, const FiniteBounds& part) {
        to = to.count == 0 ? part
                           : FiniteBounds{to.count + part.count, glm::min(to.min, part.min),
                                          glm::max(to.max, part.max)};
    };
    FiniteBounds whole;
    std::mutex mutex;
    parallelChunks(table.rows, 1 << 17, [&](std::int64_t begin, std::int64_t end) {
        FiniteBounds part;
        forEachTriple(axes, begin, end, [&](std::int64_t, const glm::dvec3& p) {
            if (std::isfinite(p.x) && std::isfinite(p.y) && std::isfinite(p.z))
                add(part, {1, p, p});
        });
        const std::lock_guard lock(mutex);
        if (part.count > 0)
            add(whole, part);
    });
    return whole;
}

} // namespace rangeloom
