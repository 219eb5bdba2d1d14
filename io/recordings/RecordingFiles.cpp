#include "io/recordings/RecordingFiles.h"

#include "core/Limits.h"
#include "io/files/Bytes.h"
#include "io/files/Folder.h"
#include "io/recordings/Unpacker.h"

#include <fcntl.h>
#include <unistd.h>
#include <yaml-cpp/yaml.h>

namespace rangeloom {
namespace {

constexpr const char* metadataName = "metadata.yaml";

bool holdsMessages(const Path& path)
{
    const std::string last = extensionOf(path);
    const std::string extension =
        last == ".zstd" || last == ".zst" || last == ".active" ? extensionOf(path.stem()) : last;
    return std::ranges::count(recordingFormats(), extension, &FileFormat::extension) > 0;
}

// Empty if it cannot tell, as when the recorder was killed while writing it.
std::vector<Path> namesListedIn(const Path& metadata)
try {
    std::vector<Path> names;
    const YAML::Node root = YAML::Load(readText(metadata, limits::smallBytes));
    for (const YAML::Node& name : root["rosbag2_bagfile_information"]["relative_file_paths"])
        names.push_back(Path(name.as<std::string>()).filename()); // old ones start with the folder's name
    return names;
} catch (const YAML::Exception&) {
    return {};
}

} // namespace

std::vector<FileFormat> recordingFormats()
{
    return {{".bag", "ROS 1 bag", false}, {".mcap", "MCAP", false}, {".db3", "ROS 2 bag", false}};
}

bool isRecordingFile(const Path& path)
{
    return holdsMessages(path) || path.filename() == metadataName;
}

std::vector<Path> filesOfRecording(const Path& path)
{
    const bool isMetadata = path.filename() == metadataName;
    if (!isFolder(path) && !isMetadata)
        return {path};
    const Path folder = !isMetadata ? path : path.has_parent_path() ? path.parent_path() : ".";
    std::vector<Path> files;
    for (const Path& name :
         isFile(folder / metadataName) ? namesListedIn(folder / metadataName) : std::vector<Path>()) {
        const Path listed = folder / name; // it may have been compressed or unpacked since
        const std::array choices{listed, Path(listed) += ".zstd",
                                 name.extension() == ".zstd" ? folder / name.stem() : listed};
        const auto* found = std::ranges::find_if(choices, isFile);
        if (found == choices.end())
            throw FileError(
                listed,
                fmt::format("it is missing, though {} lists it; to read the files that are there, name them",
                            metadataName));
        if (std::ranges::count(files, *found) == 0)
            files.push_back(*found);
        if (files.size() > limits::topics)
            break;
    }
    if (!files.empty())
        return files;
    return filesInOrder(folder, [](const Path& file) {
        const bool isAlsoUnpacked = holdsMessages(file.stem()) && isFile(file.parent_path() / file.stem());
        return holdsMessages(file) && isFile(file) && !isAlsoUnpacked;
    });
}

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
