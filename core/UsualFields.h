// Colours and normals under whatever names they came, and under those that each format's readers look for.
#pragma once

#include "core/Table.h"

#include <array>
#include <optional>

namespace rangeloom {

using FieldTriple = std::array<const Field*, 3>;

// Such as red, green and blue; or r, g and b.
std::optional<FieldTriple> colourComponents(const std::vector<Field>& fields);
// Such as normal_x, normal_y and normal_z; or nx, ny and nz.
std::optional<FieldTriple> normalComponents(const std::vector<Field>& fields);

// All that there are, under whichever names.
void turnNormals(std::vector<Field>& fields, const Pose& motion);

// Three bytes to a row, named "rgb". Components count to 1 if they are fractions, and to 65,535 if any is
// over 255.
Field joinColourComponents(const FieldTriple& components);

// With "rgb", packed as PCL has it, and normal_x, normal_y and normal_z.
std::vector<Field> withPcdNames(std::vector<Field> fields);
// With the bytes red, green and blue, and nx, ny and nz.
std::vector<Field> withPlyNames(std::vector<Field> fields);
// With red, green and blue of 16 bits, and NormalX, NormalY and NormalZ.
std::vector<Field> withLasNames(std::vector<Field> fields);

// With names that are single, distinct words, as a text header needs.
std::vector<Field> withOneWordNames(const std::vector<Field>& fields);

} // namespace rangeloom
