// Which files a recording consists of.
#pragma once

#include "rangeloom/Cloud.h"

namespace rangeloom {

// By its name: a .bag, .mcap or .db3, also with .zstd or .active after that; or rosbag2's metadata.yaml.
bool isRecordingFile(const Path& path);

// For a file, that file. For a folder or its metadata.yaml, those that this lists; or without one, all its
// recordings. Throws FileError for one that is listed and missing.
std::vector<Path> filesOfRecording(const Path& path);

// A Zstandard file, unpacked into the system's folder for temporary files. The copy has no name there, so it
// goes with this object or with the process.
class UnpackedFile {
public:
    // `checkStart` gets the first bytes, and throws if the rest is not worth unpacking.
    UnpackedFile(const Path& packed, const std::function<void(std::string_view)>& checkStart,
                 const Progress& progress);

    Path path() const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file;
};

} // namespace rangeloom
