#include "io/clouds/CleanedClouds.h"

#include "core/Text.h"
#include "io/clouds/CloudFormats.h"

#include <algorithm>

namespace rangeloom {

std::optional<std::int64_t> shardCountOf(const std::string& name)
{
    const std::vector<std::string_view> parts = words(name, ".-");
    if (parts.size() < 2 || (parts[0] != "static" && parts[0] != "dynamic") ||
        !keepsEveryField(extensionOf(name)))
        return std::nullopt;
    if (parts.size() == 2)
        return 1;
    return parts.size() == 5 && parts[2] == "of" ? parseNumber<std::int64_t>(parts[3]) : std::nullopt;
}

bool holdsCleaning(const Path& folder)
{
    std::error_code unreadable;
    return std::ranges::any_of(
        std::filesystem::directory_iterator(folder, unreadable),
        [](const auto& entry) { return shardCountOf(entry.path().filename()).has_value(); });
}

} // namespace rangeloom
