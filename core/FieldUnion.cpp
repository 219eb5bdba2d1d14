#include "core/FieldUnion.h"

#include "core/Colours.h"

namespace rangeloom {

void FieldUnion::add(const std::vector<Field>& fields)
{
    for (const Field& field : fields) {
        const auto known = std::find_if(m_shapes.begin(), m_shapes.end(),
                                        [&](const Field& f) { return f.name == field.name; });
        if (known == m_shapes.end())
            m_shapes.push_back({field.name, field.type, field.count});
        else if (known->count != field.count)
            fail("the field {} has {} values a point in one scan and {} in another", excerpt(field.name),
                 known->count, field.count);
        else if (known->type != field.type && !(isPackedColour(*known) && isPackedColour(field)))
            known->type = Scalar::of<double>();
    }
    if (m_shapes.size() > limits::fields)
        fail("the scans together are past the limit of {} fields", limits::fields);
}

std::vector<Field> FieldUnion::conform(const std::vector<Field>& own, std::int64_t rows) const
{
    std::vector<Field> fields;
    for (const Field& shape : m_shapes) {
        const auto found = std::find_if(own.begin(), own.end(), [&](const Field& f) {
            return f.name == shape.name && f.count == shape.count;
        });
        if (found == own.end())
            fields.emplace_back(shape.withRows(rows)).clear(0, rows);
        else // a packed colour is bits, whichever type its file called it
            fields.push_back(isPackedColour(shape) && isPackedColour(*found)
                                 ? Field{shape.name, shape.type, 1, found->rows, found->storage}
                                 : found->converted(shape.type));
    }
    return fields;
}

PointCloud FieldUnion::conform(PointCloud cloud) const
{
    cloud.fields = conform(cloud.fields, cloud.size);
    return cloud;
}

} // namespace rangeloom
