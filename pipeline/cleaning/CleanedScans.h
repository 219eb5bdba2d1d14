// A folder of the scans without what moved, each in its own frame and format, for running SLAM again.
#pragma once

#include "pipeline/cleaning/Clean.h"

namespace rangeloom {

class CleanedScans {
public:
    // Throws if an output would replace an input, or the folder holds scans that no cleaning wrote.
    CleanedScans(const ScanSource& scans, const Path& folder, const Shard& shard);

    // Removes the files that save() would replace.
    void removeEarlier() const;
    void save(const CleanResult& result, const Progress& progress) const;

private:
    Path pathOf(std::int64_t scan) const;
    Table storedTable(std::int64_t scan) const;

    const ScanSource& m_scans;
    Path m_folder;
    std::int64_t m_first, m_end; // of the shard's scans
};

} // namespace rangeloom
