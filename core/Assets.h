// The text files under assets/, compiled in so that the commands need neither Qt nor an installation.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rangeloom {

std::string_view asset(std::string_view path);

// The names in a folder of assets, without their extensions.
std::vector<std::string> assetNames(std::string_view folder);

} // namespace rangeloom
