// Looks labels and classes up in a LabelMap, on the host.
#pragma once

#include "core/ClassTable.h"
#include "rangeloom/Labels.h"

#include <span>
#include <vector>

namespace rangeloom {

class LabelTable {
public:
    enum Direction { ToClasses, ToLabels };

    LabelTable(const LabelMap& map, Direction direction);

    std::span<const std::int32_t> values() const { return m_values; }

    // Over a copy of values(), which may be in a backend's memory.
    ClassTable over(const std::int32_t* copy) const;

    // Throws DataError for a key that the map lacks.
    std::int32_t at(double key) const;

private:
    Direction m_direction;
    int m_firstKey = 0;
    std::vector<std::int32_t> m_values;
};

} // namespace rangeloom
