// The folder that a cleaning is saved in: static.pcd, dynamic.pcd, labels/NAME.label and, if asked, scans/.
// A shard writes its own labels and scans, and its own part of each cloud, such as static.03-of-16.pcd.
#pragma once

#include "pipeline/cleaning/CleanedScans.h"
#include "pipeline/cleaning/ShardGuard.h"

namespace rangeloom {

class CleanFolder {
public:
    // Locks the folder. Throws if it cannot be written, or an output would replace an input or true labels.
    CleanFolder(const ScanSource& scans, const Path& folder, const CleanOptions& options);

    // For messages.
    static std::string contents(const ScanSource& scans, const CleanOptions& options);

    void save(const CleanResult& result, const Progress& progress) const;

private:
    Path labelPath(std::int64_t scan) const;
    void checkEarlierLabels() const;

    const ScanSource& m_scans;
    Path m_folder;
    FolderLock m_lock;
    ShardGuard m_shards;
    std::int64_t m_first, m_end; // of the shard's scans
    std::vector<Path> m_clouds;  // in the order of PointLabel
    std::optional<CleanedScans> m_cleanedScans;
};

} // namespace rangeloom
