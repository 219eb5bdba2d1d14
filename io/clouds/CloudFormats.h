// Every format of point file. To add one, write its reader and writer in this folder and give it a row in
// CloudFormats.cpp. Folders of scans, help texts, dialogs and messages all take their lists from there.
#pragma once

#include "io/clouds/Records.h"
#include "rangeloom/Cloud.h"

namespace rangeloom {

struct CloudFormat {
    const char* extension;
    const char* description;
    Table (*read)(const InputFile&, const ReadOptions&, const Progress&);

    // The viewpoint, without reading the points. Null for a format that has none.
    std::optional<Pose> (*readViewpoint)(const InputFile&) = nullptr;

    // A file is written as its header, if it has one, and then binary records. `asStored` gives the table
    // in the fields and types that the format has; null takes it as it is.
    std::string (*header)(const Table& shape, std::int64_t rows) = nullptr;
    Table (*asStored)(const Table&) = nullptr;
    std::vector<std::string> onlyFields = {}; // empty if it holds any field
};

const std::vector<CloudFormat>& cloudFormatTable();

// By the extension; null if there is none.
const CloudFormat* findCloudFormat(const Path& path);

// ".pcd, .ply or .bin"
std::string extensionsText(const std::vector<FileFormat>& formats);

} // namespace rangeloom
