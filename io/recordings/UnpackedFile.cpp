#include "io/recordings/UnpackedFile.h"

#include "core/Limits.h"
#include "io/files/Bytes.h"
#include "io/recordings/Unpacker.h"

#include <fcntl.h>

namespace rangeloom {

UnpackedFile::UnpackedFile(const Path& packed, const std::function<void(std::string_view)>& checkStart,
                           const Progress& progress)
    : m_file(nullptr, std::fclose)
{
    constexpr std::int64_t stepBytes = 1 << 18;
    const char* chosen = std::getenv("TMPDIR");
    const Path folder = chosen ? chosen : "/var/tmp"; // /tmp is often memory
    const auto failToWrite = [&] {
        fail("it cannot be unpacked into {}: {}. Set TMPDIR to another folder, or unpack it with zstd -d",
             folder.string(), std::generic_category().message(errno));
    };
    m_file.reset(fdopen(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600), "w"));
    if (!m_file)
        failToWrite();
    const InputFile file(packed);
    const std::unique_ptr<Unpacker> unpacker = Unpacker::make(Codec::Zstd);
    std::vector<char> output(stepBytes);
    for (std::int64_t offset = 0, written = 0; offset < file.size(); offset += stepBytes) {
        progress.step("Unpacking", double(offset), double(file.size()));
        Bytes input = readBytes(file, offset, stepBytes);
        for (size_t given = 1; given > 0 || !input.view.empty(); written += std::int64_t(given)) {
            given = unpacker->step(input.view, output);
            if (written == 0 && given > 0)
                checkStart({output.data(), given});
            if (written > std::max(limits::smallBytes, limits::swelling * file.size()))
                fail("it unpacks to more than the limit of {} times its size", limits::swelling);
            if (std::fwrite(output.data(), 1, given, m_file.get()) != given)
                failToWrite();
        }
    }
    if (std::fflush(m_file.get()) != 0)
        failToWrite();
}

Path UnpackedFile::path() const
{
    return fmt::format("/proc/self/fd/{}", fileno(m_file.get()));
}

} // namespace rangeloom
