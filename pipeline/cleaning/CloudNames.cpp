#include "pipeline/cleaning/CloudNames.h"

#include "io/clouds/CloudFormats.h"

namespace rangeloom {

std::string cloudExtensionOf(const ScanSource& scans, const CleanOptions& options)
{
    if (options.format.empty())
        return !scans.files.empty() && isNamedAsLas(scans.files[0]) ? ".las" : ".pcd";
    std::string extension = lowered(options.format.starts_with('.') ? options.format : "." + options.format);
    if (!keepsEveryField(extension))
        fail<UsageError>("CleanOptions::format takes {}, not {}", extensionsText(losslessCloudFormats()),
                         excerpt(options.format));
    return extension;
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
