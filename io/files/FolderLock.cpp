#include "io/files/FolderLock.h"

#include "io/files/OutputFile.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rangeloom {

LockOutcome tryLock(int descriptor, const Path& path)
{
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? LockOutcome::Taken : LockOutcome::Unsupported;
    struct stat held {};
    struct stat named {};
    const bool same =
        fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
    return same ? LockOutcome::Held : LockOutcome::Taken;
}

FolderLock::FolderLock(const Path& folder)
    : m_file(folder / ".rangeloom-lock"), m_madeFolder(access(folder.c_str(), F_OK) != 0)
{
    prepareFolder(folder);
    m_descriptor = open(m_file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (m_descriptor < 0)
        throw FileError(folder, "cannot write: " + std::generic_category().message(errno));
    if (tryLock(m_descriptor, m_file) == LockOutcome::Taken) {
        close(m_descriptor);
        throw FileError(folder, "another run is writing there; wait for it, or choose another folder");
    }
}

FolderLock::~FolderLock()
{
    unlink(m_file.c_str());
    close(m_descriptor);
    if (m_madeFolder)
        rmdir(m_file.parent_path().c_str());
}

} // namespace rangeloom
