// The folder that a cleaning is saved in: static.pcd, dynamic.pcd and labels/NAME.label.
#pragma once

#include "io/files/FolderLock.h"
#include "pipeline/cleaning/Clean.h"

namespace rangeloom {

class CleanFolder {
public:
    // Locks the folder. Throws if it cannot be written, or an output would replace an input or true labels.
    CleanFolder(const ScanSource& scans, const Path& folder);

    void save(const CleanResult& result, const Progress& progress) const;

private:
    Path labelPath(std::int64_t scan) const;
    void checkEarlierLabels() const;

    const ScanSource& m_scans;
    Path m_folder;
    FolderLock m_lock;
    std::vector<Path> m_clouds; // in the order of PointLabel
};

} // namespace rangeloom
