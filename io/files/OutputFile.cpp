#include "io/files/OutputFile.h"

#include "io/files/Folder.h"
#include "io/files/FolderLock.h"
#include "io/files/InputFile.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>

namespace rangeloom {
namespace {

constexpr std::string_view temporaryPrefix = ".rangeloom-"; // then the process, and a serial number

std::optional<std::pair<std::uint64_t, std::uint64_t>> identityOf(const Path& path)
{
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return std::nullopt;
    return std::pair(status.st_dev, status.st_ino);
}

} // namespace

OutputFile::OutputFile(Path path) : m_path(std::move(path))
{
    struct stat earlier {};
    const bool replaces = stat(m_path.c_str(), &earlier) == 0;
    if (replaces && !S_ISREG(earlier.st_mode))
        throw FileError(m_path, "cannot write: it exists, and is not a regular file");
    if (replaces && access(m_path.c_str(), W_OK) != 0)
        failWithErrno();
    static std::atomic<int> serial = 0;
    while (m_descriptor < 0) {
        m_temporary = m_path.parent_path() / fmt::format("{}{}-{}.part", temporaryPrefix, getpid(), serial++);
        m_descriptor = open(m_temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                            replaces ? earlier.st_mode & 0777 : 0666);
        if (m_descriptor < 0 && errno != EEXIST)
            failWithErrno();
        // Another run may take the file for a leftover before it is locked. That run then removes it.
        if (m_descriptor >= 0 && tryLock(m_descriptor, m_temporary) == LockOutcome::Taken)
            close(std::exchange(m_descriptor, -1));
    }
}

OutputFile::~OutputFile()
{
    if (m_descriptor >= 0)
        close(m_descriptor);
    if (!m_temporary.empty())
        unlink(m_temporary.c_str());
}

void OutputFile::write(const void* data, std::int64_t bytes)
{
    for (std::int64_t done = 0; done < bytes;) {
        const ssize_t written = ::write(m_descriptor, static_cast<const char*>(data) + done, bytes - done);
        if (written < 0 && errno != EINTR)
            failWithErrno();
        done += std::max<ssize_t>(written, 0);
    }
}

void OutputFile::seek(std::int64_t offset)
{
    if (lseek(m_descriptor, offset, SEEK_SET) < 0)
        failWithErrno();
}

void OutputFile::commit()
{
    // Closing reports late write errors. Only a copy of the descriptor is closed, so the lock lasts until the
    // file has its name.
    if (close(dup(m_descriptor)) != 0 || rename(m_temporary.c_str(), m_path.c_str()) != 0)
        failWithErrno();
    m_temporary.clear();
}

bool OutputFile::equalsTarget() const
{
    constexpr std::int64_t pieceBytes = 1 << 20;
    if (access(m_path.c_str(), R_OK) != 0)
        return false;
    const InputFile written(m_temporary), target(m_path);
    bool equal = written.size() == target.size();
    for (std::int64_t offset = 0; equal && offset < target.size(); offset += pieceBytes)
        equal = written.text(offset, pieceBytes) == target.text(offset, pieceBytes);
    return equal;
}

void OutputFile::failWithErrno() const
{
    throw FileError(m_path, "cannot write: " + std::generic_category().message(errno));
}

void writeText(const Path& path, std::string_view text)
{
    OutputFile file(path);
    file.write(text);
    file.commit();
}

void removeFile(const Path& path)
{
    if (unlink(path.c_str()) != 0 && errno != ENOENT)
        throw FileError(path, "cannot remove: " + std::generic_category().message(errno));
}

void prepareFolder(const Path& folder)
{
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error)
        throw FileError(folder, "cannot create the folder: " + error.message());
    for (const auto& entry : entriesOf(folder)) {
        const std::string name = entry.path().filename();
        if (!name.starts_with(temporaryPrefix) || name.find(".part") == std::string::npos)
            continue;
        const int descriptor = open(entry.path().c_str(), O_WRONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
        if (descriptor < 0)
            continue;
        if (tryLock(descriptor, entry.path()) == LockOutcome::Held)
            unlink(entry.path().c_str());
        close(descriptor);
    }
}

bool isSamePlace(const Path& a, const Path& b)
{
    const auto whole = [](const Path& path) {
        std::error_code unreadable;
        const Path resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path), unreadable);
        return (unreadable ? path : resolved) / "";
    };
    return whole(a) == whole(b);
}

InputGuard::InputGuard(const std::vector<Path>& inputs)
{
    for (const Path& input : inputs) {
        if (const auto identity = identityOf(input))
            m_files.insert(*identity);
    }
}

bool InputGuard::contains(const Path& path) const
{
    const auto identity = identityOf(path);
    return identity && m_files.contains(*identity);
}

void InputGuard::check(const Path& output) const
{
    if (contains(output))
        throw FileError(output, "it is an input, and would be replaced; choose another output");
}

} // namespace rangeloom
