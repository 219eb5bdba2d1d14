// Keeps two jobs from writing into one folder at once. The system drops a lock when its process ends, however
// that happens, and a lock holds across hosts on a shared file system such as NFS.
#pragma once

#include "core/Error.h"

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
    // Creates the folder if need be. Throws FileError if another job holds it.
    explicit FolderLock(const Path& folder);
    ~FolderLock(); // also removes the folder, if this made it and nothing was written there
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;

private:
    Path m_file;
    bool m_madeFolder;
    int m_descriptor = -1;
};

} // namespace rangeloom
