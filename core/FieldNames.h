// The names under which drivers and tools store a point's ring, intensity and time. Letter case, underscores
// and CloudCompare's prefix "scalar_" do not matter.
#pragma once

#include "core/Field.h"

namespace rangeloom {

// Each point's place on the grid of a survey scanner.
constexpr const char *gridRowField = "row_index", *gridColumnField = "column_index";

// Those of one value a point that have one of the names, in their order. A name is in lower case, without
// underscores.
std::vector<const Field*> fieldsNamed(const std::vector<Field>& fields,
                                      std::initializer_list<std::string_view> names);

// The fields that may say which beam measured each point, the likeliest first. The geometry must confirm it:
// a Livox's "line" is no ring.
std::vector<const Field*> ringFields(const std::vector<Field>& fields);

// Whether all its values are whole numbers that a beam could have.
bool holdsRingNumbers(const Field& field);

// These are null if there is none.
const Field* intensityField(const std::vector<Field>& fields);
const Field* pointTimeField(const std::vector<Field>& fields);

} // namespace rangeloom
