#include "io/recordings/RecordingFiles.h"

#include "core/Limits.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"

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

std::vector<Path> filesOfRecording(const Path& path, std::vector<std::string>& notes)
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
    const std::vector<Path> all = filesInOrder(folder, [](const Path& file) {
        const bool isAlsoUnpacked = holdsMessages(file.stem()) && isFile(file.parent_path() / file.stem());
        // rosbag reindex keeps a.bag's earlier state as a.orig.bag.
        const bool isBackup = file.stem().extension() == ".orig" &&
                              isFile((file.parent_path() / file.stem().stem()) += file.extension());
        return holdsMessages(file) && isFile(file) && !isAlsoUnpacked && !isBackup;
    });
    const auto isUnlisted = [&](const Path& file) {
        return std::ranges::count(files, file) + std::ranges::count(files, Path(file) += ".zstd") == 0;
    };
    if (const auto unlisted = std::ranges::find_if(all, isUnlisted); !files.empty() && unlisted != all.end())
        notes.push_back(
            fmt::format("'{}' is not read, as {} does not list it; to read it too, name all the files",
                        printable(unlisted->filename().string()), metadataName));
    return files.empty() ? all : files;
}

} // namespace rangeloom
