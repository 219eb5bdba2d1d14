#include "pipeline/cleaning/ShardGuard.h"

#include "io/clouds/CloudFormats.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "pipeline/dataset/DatasetInputs.h"

namespace rangeloom {
namespace {

bool keepsEveryField(const std::string& extension)
{
    return std::ranges::count(losslessCloudFormats(), extension, &FileFormat::extension) > 0;
}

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

// Of the cleaning that wrote a cloud of this name; unset for any other file.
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

std::string jobOf(const ScanSource& scans, const CleanOptions& options)
{
    // Binding every member makes a new option a compile error here. The backend changes no result.
    const auto& [thresholds, image, backend, origin, output, shard, format] = options;
    // These name the scans, their poses and the image's options.
    const std::string settings = exportSettingsOf(scans, {.image = image, .view = SequenceView::Map}).text();
    const std::string all =
        fmt::format("{} {} {} {} {} {} {} {} {} {}", settings,
                    scans.stored          ? scans.identity
                    : scans.files.empty() ? 0
                                          : fingerprintOf(scans.files[0]),
                    thresholds.marginM.value_or(0), thresholds.reachM, thresholds.votePercent, origin.x,
                    origin.y, origin.z, int(output), cloudExtensionOf(scans, options));
    return fmt::format(
        R"({{"format": "rangeloom-shards", "version": 1, "shards": {}, "checksum": "{:016x}"}})"
        "\n",
        shard.count, checksumOfText(all));
}

} // namespace

std::string cloudName(std::string_view stem, const ScanSource& scans, const CleanOptions& options)
{
    const Shard& shard = options.shard;
    const std::string extension = cloudExtensionOf(scans, options);
    return shard.isWhole() ? fmt::format("{}{}", stem, extension)
                           : fmt::format("{}.{:0{}}-of-{}{}", stem, shard.index,
                                         std::to_string(shard.count).size(), shard.count, extension);
}

ShardGuard::ShardGuard(const ScanSource& scans, const Path& folder, const CleanOptions& options)
    : m_file(folder / "shards.json"), m_job(options.shard.isWhole() ? "" : jobOf(scans, options))
{
    const std::string extension = cloudExtensionOf(scans, options);
    for (const auto& entry : entriesOf(folder)) {
        if (shardCountOf(entry.path().filename()).value_or(options.shard.count) != options.shard.count)
            throw FileError(entry.path(),
                            "it is of a cleaning in another number of shards, and would not match "
                            "the new results; delete those clouds, or choose another folder");
        if (shardCountOf(entry.path().filename()) && extensionOf(entry.path()) != extension &&
            isThere(folder / "labels"))
            throw FileError(
                entry.path(),
                "it is of a cleaning in another format, and would not match the new results; delete "
                "those clouds, or choose another folder");
    }
    checkJob();
}

void ShardGuard::checkJob() const
{
    if (!m_job.empty() && isThere(m_file) && readText(m_file, limits::headerBytes) != m_job)
        throw FileError(m_file,
                        "it is of shards with other scans, poses or options, whose parts would not match "
                        "this one's; empty the folder, or choose another");
}

void ShardGuard::claim(const FolderLock& lock) const
{
    if (m_job.empty())
        return;
    const FolderLock::Turn turn(lock);
    checkJob();
    writeText(m_file, m_job);
}

} // namespace rangeloom
