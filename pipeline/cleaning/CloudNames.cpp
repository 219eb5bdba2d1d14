#include "pipeline/cleaning/CloudNames.h"

#include "io/clouds/CloudFormats.h"

namespace rangeloom {

namespace {

bool keepsEveryField(const std::string& extension)
{
    return std::ranges::count(losslessCloudFormats(), extension, &FileFormat::extension) > 0;
}

} // namespace

std::string cloudExtensionOf(const ScanSource& scans, const CleanOptions& options)
{
    const std::string ofScans = scans.files.empty() ? "" : extensionOf(scans.files[0]);
    if (options.format.empty())
        return ofScans == ".las" || ofScans == ".laz" ? ".las" : ".pcd";
    std::string extension = lowered(options.format.starts_with('.') ? options.format : "." + options.format);
    if (!keepsEveryField(extension))
        fail<UsageError>("CleanOptions::format takes {}, not {}", extensionsText(losslessCloudFormats()),
                         excerpt(options.format));
    return extension;
}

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

std::string cloudName(std::string_view stem, const ScanSource& scans, const CleanOptions& options)
{
    const Shard& shard = options.shard;
    const std::string extension = cloudExtensionOf(scans, options);
    return shard.isWhole() ? fmt::format("{}{}", stem, extension)
                           : fmt::format("{}.{:0{}}-of-{}{}", stem, shard.index,
                                         std::to_string(shard.count).size(), shard.count, extension);
}

} // namespace rangeloom
