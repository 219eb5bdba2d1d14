// Where x stands in a text cloud that has no titles.
#pragma once

#include "io/clouds/TextCells.h"

namespace rangeloom {

// How many columns stand before x: a point's number or name, as in a surveyor's list; a time;
// or the row and the column that FARO's scans start with. They are told by how they are written.
size_t countLeadingColumns(const std::vector<TextCells>& rows, const TextDialect& dialect);

} // namespace rangeloom
