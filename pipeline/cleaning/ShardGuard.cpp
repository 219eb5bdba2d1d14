#include "pipeline/cleaning/ShardGuard.h"

#include "core/Limits.h"
#include "io/clouds/CleanedClouds.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "pipeline/cleaning/CloudNames.h"
#include "pipeline/dataset/DatasetInputs.h"

namespace rangeloom {
namespace {

std::string jobOf(const ScanSource& scans, const CleanOptions& options)
{
    // Binding every member makes a new option a compile error here. The backend changes no result.
    const auto& [thresholds, image, backend, origin, output, shard, format, clip] = options;
    // These name the scans, their poses, the image's options and the box.
    const std::string settings =
        exportSettingsOf(scans, {.image = image, .view = SequenceView::Map, .clip = clip}).text();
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
