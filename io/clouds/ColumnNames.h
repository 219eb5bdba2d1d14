// What the columns of a text or a NumPy array hold, by their titles or else by their values.
#pragma once

#include "core/Table.h"

#include <span>

namespace rangeloom {

struct AxisColumn {
    size_t column = 0;
    double metresPerUnit = 1;
};

using AxisColumns = std::array<AxisColumn, 3>;

// The columns titled x, y and z, or the like: "Easting (ft)", "Points:0". Unset if one is missing.
std::optional<AxisColumns> findAxisTitles(std::span<const std::string_view> titles);

// Of "m", "[mm]" or "ft"; unset for anything that is no unit of length.
std::optional<double> metresPerUnitNamed(std::string_view name);

// Whether they include a latitude.
bool titlesDegrees(std::span<const std::string_view> titles);

// Names untitled columns, of which the first three are x, y and z. Of the others, unit vectors are normals,
// three of whole numbers up to 255 are a colour, and the first that is left is the intensity.
// Returns a note where that leaves doubt.
std::vector<std::string> nameUntitledColumns(std::vector<Field>& columns);

} // namespace rangeloom
