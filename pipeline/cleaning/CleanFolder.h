// The folder that a cleaning is saved in: static.pcd, dynamic.pcd, labels/NAME.label and, if asked, scans/.
#pragma once

#include "io/files/FolderLock.h"
#include "pipeline/cleaning/CleanedScans.h"

namespace rangeloom {

class CleanFolder {
public:
    // Locks the folder. Throws if it cannot be written, or an output would replace an input or true labels.
    CleanFolder(const ScanSource& scans, const Path& folder, CleanOutput output);

    // For messages.
    static const char* contents(CleanOutput output);

    void save(const CleanResult& result, const Progress& progress) const;

private:
    Path labelPath(std::int64_t scan) const;
    void checkEarlierLabels() const;

    const ScanSource& m_scans;
    Path m_folder;
    FolderLock m_lock;
    std::vector<Path> m_clouds; // in the order of PointLabel
    std::optional<CleanedScans> m_cleanedScans;
};

} // namespace rangeloom
