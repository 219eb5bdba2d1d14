// Keeps two jobs from writing into one folder at once, unless they are different shards. The system drops a
// lock when its process ends, however that happens, and a lock holds across hosts on a shared file system
// such as NFS.
#pragma once

#include "core/Error.h"
#include "rangeloom/Shard.h"

namespace rangeloom {

enum class LockOutcome {
    Held,
    Taken,       // someone else holds it, or the file has lost its name meanwhile
    Unsupported, // by this file system
};

// Locks the open file that `path` names, without waiting. The lock lasts until the descriptor is closed.
LockOutcome tryLock(int descriptor, const Path& path);

class FolderLock {
public:
    // Creates the folder if need be. Throws FileError if another job holds any of the shard's share of it.
    explicit FolderLock(const Path& folder, const Shard& shard = {});
    ~FolderLock(); // also removes the folder, if this made it and nothing was written there
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

    // While one lasts, no other shard has one. It is for the files that they share, and waits for its turn.
    class Turn {
    public:
        explicit Turn(const FolderLock& lock);
        ~Turn();
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;

    private:
        int m_descriptor;
    };

private:
    LockOutcome lockShare(const Shard& shard) const;

    Path m_file;
    bool m_madeFolder;
    int m_descriptor = -1;
};

} // namespace rangeloom
