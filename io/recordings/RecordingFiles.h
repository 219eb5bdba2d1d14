// Which files a recording consists of.
#pragma once

#include "rangeloom/Cloud.h"

namespace rangeloom {

// By its name: a .bag, .mcap or .db3, also with .zstd or .active after that; or rosbag2's metadata.yaml.
bool isRecordingFile(const Path& path);

// For a file, that file. For a folder or its metadata.yaml, those that this lists; or without one, all its
// recordings. Throws FileError for one that is listed and missing.
std::vector<Path> filesOfRecording(const Path& path, std::vector<std::string>& notes);

} // namespace rangeloom
