// A LAS file's grid, units and coordinate system as JSON, in which they travel with an image.
#pragma once

#include "core/LasFrame.h"

#include <string_view>

namespace rangeloom {

std::string toJson(const LasFrame& frame);
LasFramePtr parseLasFrame(std::string_view json);

} // namespace rangeloom
