// How the command line spells the library's options. No other folder knows of flags.
#pragma once

#include <string>
#include <string_view>

namespace rangeloom {

// "--fov-up" for "ImageOptions::fovUpDeg".
std::string flagFor(std::string_view name);

// A message or a note of the library's, with flags in place of the options that it names.
std::string inFlags(std::string_view message);

} // namespace rangeloom
