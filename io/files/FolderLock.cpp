#include "io/files/FolderLock.h"

#include "io/files/OutputFile.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace rangeloom {
namespace {

// The lock file is empty. Its first bytes stand for the whole job, of which a shard locks its share, so that
// shards of different counts exclude each other where they overlap. The next byte is the turn.
constexpr off_t jobBytes = 1 << 30;

struct flock byteRange(short type, off_t first, off_t end)
{
    return {.l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = end - first};
}

bool setLock(int descriptor, int command, struct flock range)
{
    while (fcntl(descriptor, command, &range) != 0) {
        if (errno != EINTR)
            return false;
    }
    return true;
}

bool stillHasName(int descriptor, const Path& path)
{
    struct stat held {};
    struct stat named {};
    return fstat(descriptor, &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino;
}

} // namespace

LockOutcome tryLock(int descriptor, const Path& path)
{
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0)
        return errno == EWOULDBLOCK ? LockOutcome::Taken : LockOutcome::Unsupported;
    return stillHasName(descriptor, path) ? LockOutcome::Held : LockOutcome::Taken;
}

FolderLock::Turn::Turn(const FolderLock& lock) : m_descriptor(lock.m_descriptor)
{
    setLock(m_descriptor, F_OFD_SETLKW, byteRange(F_WRLCK, jobBytes, jobBytes + 1));
}

FolderLock::Turn::~Turn()
{
    setLock(m_descriptor, F_OFD_SETLK, byteRange(F_UNLCK, jobBytes, jobBytes + 1));
}

FolderLock::FolderLock(const Path& folder, const Shard& shard)
    : m_file(folder / ".rangeloom-lock"), m_madeFolder(access(folder.c_str(), F_OK) != 0)
{
    shard.validate();
    // A shard that ends just now may remove the file, and the folder too.
    constexpr int mostTries = 100;
    for (int tries = 1;; ++tries) {
        prepareFolder(folder);
        m_descriptor = open(m_file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (m_descriptor < 0 && (errno != ENOENT || tries >= mostTries))
            throw FileError(folder, "cannot write: " + std::generic_category().message(errno));
        if (m_descriptor < 0)
            continue;
        if (lockShare(shard) != LockOutcome::Taken)
            return;
        const bool isTaken = stillHasName(m_descriptor, m_file);
        close(m_descriptor);
        if (isTaken || tries >= mostTries)
            throw FileError(folder,
                            shard.isWhole()
                                ? "another run is writing there; wait for it, or choose another folder"
                                : "another run is writing the same scans there; wait for it, or give "
                                  "each run a shard of its own");
    }
}

LockOutcome FolderLock::lockShare(const Shard& shard) const
{
    if (!setLock(m_descriptor, F_OFD_SETLK, byteRange(F_WRLCK, shard.first(jobBytes), shard.end(jobBytes))))
        return errno == EAGAIN || errno == EACCES ? LockOutcome::Taken : LockOutcome::Unsupported;
    // Only now, so that a refusal does not wait for a run that is suspended. A shard that is ending has then
    // either seen this share, or removed the file.
    const Turn turn(*this);
    return stillHasName(m_descriptor, m_file) ? LockOutcome::Held : LockOutcome::Taken;
}

FolderLock::~FolderLock()
{
    {
        const Turn turn(*this);
        setLock(m_descriptor, F_OFD_SETLK, byteRange(F_UNLCK, 0, jobBytes));
        struct flock others = byteRange(F_WRLCK, 0, jobBytes);
        if (fcntl(m_descriptor, F_OFD_GETLK, &others) != 0 || others.l_type == F_UNLCK)
            unlink(m_file.c_str());
    }
    close(m_descriptor);
    if (m_madeFolder)
        rmdir(m_file.parent_path().c_str());
}

} // namespace rangeloom
