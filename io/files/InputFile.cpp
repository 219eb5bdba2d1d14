#include "io/files/InputFile.h"

#include "core/Portable.h"
#include "core/Text.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace rangeloom {

InputFile::InputFile(const Path& path)
    : m_path(path), m_descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK))
{
    if (m_descriptor < 0)
        throw FileError(path, std::generic_category().message(errno));
    struct stat status {};
    if (fstat(m_descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(m_descriptor);
        throw FileError(path,
                        S_ISDIR(status.st_mode) ? "it is a folder, not a file" : "it is not a regular file");
    }
    m_size = status.st_size;
}

InputFile::~InputFile()
{
    close(m_descriptor);
}

void InputFile::read(std::int64_t offset, void* to, std::int64_t bytes) const
{
    if (bytes > m_size - offset)
        throw FileError(
            m_path, fmt::format("it is cut short: {} bytes, where {} are needed", m_size, offset + bytes));
    for (std::int64_t done = 0; done < bytes;) {
        const ssize_t got = pread(m_descriptor, static_cast<char*>(to) + done, bytes - done, offset + done);
        if (got == 0)
            throw FileError(m_path, "it shrank while it was being read");
        if (got < 0 && errno != EINTR)
            throw FileError(m_path, std::generic_category().message(errno));
        done += std::max<ssize_t>(got, 0);
    }
}

std::string InputFile::text(std::int64_t offset, std::int64_t bytes) const
{
    std::string result(std::max<std::int64_t>(0, std::min(bytes, m_size - offset)), '\0');
    if (!result.empty())
        read(offset, result.data(), std::ssize(result));
    return result;
}

std::string readText(const Path& path, std::int64_t limitBytes)
{
    const InputFile file(path);
    if (file.size() > limitBytes)
        throw FileError(path, "it is past the limit of " + bytesText(double(limitBytes)));
    return std::string(withoutByteOrderMark(file.text(0, file.size())));
}

void refuseUtf16(std::string_view text)
{
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
        fail("it is UTF-16 text; save it as UTF-8");
}

std::uint64_t stampOf(const Path& path)
{
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return 0;
    // A copy can keep the time of modification, but not the time of the last change of status.
    std::uint64_t stamp = hashBits(status.st_size, status.st_ino);
    for (const timespec& time : {status.st_mtim, status.st_ctim})
        stamp = hashBits(hashBits(stamp, time.tv_sec), time.tv_nsec);
    return stamp;
}

std::uint64_t fingerprintOf(const Path& path)
try {
    constexpr std::int64_t pieces = 8, pieceBytes = 512;
    const InputFile file(path);
    std::uint64_t fingerprint = file.size();
    for (std::int64_t piece = 0; piece < pieces; ++piece)
        fingerprint =
            hashBits(fingerprint, checksumOfText(file.text(piece * file.size() / pieces, pieceBytes)));
    return fingerprint;
} catch (const DataError&) {
    return 0;
}

std::string extensionOf(const Path& path)
{
    return lowered(path.extension().string());
}

} // namespace rangeloom
