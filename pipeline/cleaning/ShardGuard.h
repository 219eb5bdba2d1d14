// Keeps the parts of different cleanings out of one folder. The first shard that saves writes shards.json,
// which names the job, and every other must be of that job.
#pragma once

#include "io/files/FolderLock.h"
#include "pipeline/scans/ScanSource.h"
#include "rangeloom/Cleaning.h"

namespace rangeloom {

class ShardGuard {
public:
    // Throws FileError if the folder holds results of another number of shards, or shards of another job.
    ShardGuard(const ScanSource& scans, const Path& folder, const CleanOptions& options);

    // Before anything is written. It checks again, since other shards may have saved meanwhile.
    void claim(const FolderLock& lock) const;

private:
    void checkJob() const;

    Path m_file;
    std::string m_job; // what the file is to hold; empty for a whole cleaning
};

} // namespace rangeloom
