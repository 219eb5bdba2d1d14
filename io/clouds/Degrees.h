// Refuses longitudes and latitudes, in whatever format they come.
#pragma once

#include "core/Table.h"

namespace rangeloom {

// Throws if x and y can only be a longitude and a latitude, since the cloud would be a needle in metres.
void refuseDegreesByShape(const Table& table);
[[noreturn]] void refuseDegrees(std::string_view evidence);

} // namespace rangeloom
