// Lets scans with different fields go into one cloud.
#pragma once

#include "core/PointCloud.h"

namespace rangeloom {

// Every field that any scan has, in a type that holds it for all. A scan that lacks one gets empty values.
class FieldUnion {
public:
    void add(const std::vector<Field>& fields);
    std::vector<Field> conform(const std::vector<Field>& own, std::int64_t rows) const;
    PointCloud conform(PointCloud cloud) const;

private:
    std::vector<Field> m_shapes;
};

} // namespace rangeloom
