// Knows the clouds that a cleaning wrote by their names, such as static.pcd or dynamic.03-of-16.las.
#pragma once

#include "io/files/InputFile.h"

namespace rangeloom {

// Of the cleaning that wrote a cloud of this name; unset for any other file.
std::optional<std::int64_t> shardCountOf(const std::string& name);

// False for a folder that cannot be listed, of which whatever uses it next says more.
bool holdsCleaning(const Path& folder);

} // namespace rangeloom
