#include "pipeline/map/FieldUnion.h"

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

PointCloud FieldUnion::conform(PointCloud cloud) const
{
    std::vector<Field> fields;
    for (const Field& shape : m_shapes) {
        const auto own = std::find_if(cloud.fields.begin(), cloud.fields.end(), [&](const Field& f) {
            return f.name == shape.name && f.count == shape.count;
        });
        if (own == cloud.fields.end())
            fields.emplace_back(shape.withRows(cloud.size)).clear(0, cloud.size);
        else // a packed colour is bits, whichever type its file called it
            fields.push_back(isPackedColour(shape) && isPackedColour(*own)
                                 ? Field{shape.name, shape.type, 1, own->rows, own->storage}
                                 : own->converted(shape.type));
    }
    cloud.fields = std::move(fields);
    return cloud;
}

} // namespace rangeloom
