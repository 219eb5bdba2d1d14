// SemanticKITTI .label files: one uint32 a point, the class in its low half and the instance in its high.
#pragma once

#include "core/Error.h"
#include "core/Table.h"

namespace rl {

// NAME.label in `named` if that is a folder, `named` itself if it is a file; with none named,
// NAME.label beside the scan or in the labels/ folder beside the scan's, if there is one.
std::optional<Path> findLabels(const Path& scan, const Path& named);

// Adds the fields "label" and "instance".
void addLabels(Table& table, const Path& path);

void writeLabels(const Path& path, const Buffer<std::uint32_t>& labels);

} // namespace rl
