// A LabelMap's table in a backend's memory. It is uploaded only when the map changes.
#pragma once

#include "core/Error.h"
#include "core/LabelTables.h"
#include "gpu/runtime/DeviceArray.h"
#include "gpu/training/StridedValues.h"

namespace rangeloom {

class ResidentLabels {
public:
    ResidentLabels(Backend& backend, LabelTable::Direction direction)
        : m_direction(direction), m_values(backend)
    {
    }

    // Null is no map.
    void set(const LabelMap* map)
    {
        m_isSet = map != nullptr;
        if (!map || m_map == *map)
            return;
        m_map.reset();
        m_values.assign(m_table.emplace(*map, m_direction).values());
        m_map = *map;
    }

    ClassTable table() const { return m_isSet ? m_table->over(m_values.data()) : ClassTable(); }

    // Throws DataError unless these values, which are on the host, are whole numbers that the map has. Given
    // `ranges`, it passes over those of empty pixels.
    void check(const StridedValues& keys, std::int64_t count, const float* ranges = nullptr) const
    {
        double last = NAN;
        for (std::int64_t i = 0; i < count && (m_isSet || keys.kind == 'F'); ++i) {
            const auto key = keys.at<double>(i);
            if ((ranges && ranges[i] < 0) || key == std::exchange(last, key))
                continue;
            if (m_isSet)
                m_table->at(key);
            else if (key != std::floor(key))
                fail("labels and classes are whole numbers, not {}", key);
        }
    }

private:
    LabelTable::Direction m_direction;
    bool m_isSet = false;
    std::optional<LabelMap> m_map; // the last one that was set
    std::optional<LabelTable> m_table;
    DeviceArray<std::int32_t> m_values;
};

} // namespace rangeloom
