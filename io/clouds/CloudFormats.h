// Every format of point file. To add one, write its reader in this folder, and a writer if it is to be
// written, and give it a row in CloudFormats.cpp. Folders of scans, help texts, dialogs and messages all take
// their lists from there.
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

    // Unset for a file that must be read from its start, such as text. Null if all of the format's must.
    std::optional<BinaryPoints> (*locate)(const InputFile&, const ReadOptions&) = nullptr;

    // A file is written as its header, if it has one, and then its rows, piece by piece. Without `writeRows`
    // the format is only read. `asStored` gives the table in the fields and types that the format has; null
    // takes it as it is.
    void (*writeRows)(OutputFile&, const Table&) = nullptr;
    std::string (*header)(const Table& shape, std::int64_t rows) = nullptr;
    Table (*asStored)(const Table&) = nullptr;
    std::vector<std::string> onlyFields = {}; // empty if it holds any field

    // Its first bytes, if CloudFile.cpp would otherwise refuse them as those of a format that is not read.
    std::string_view signature = {};
};

const std::vector<CloudFormat>& cloudFormatTable();

// By the extension; null if there is none.
const CloudFormat* findCloudFormat(const Path& path);

std::vector<FileFormat> writtenCloudFormats();

// Of those, the ones that keep every field.
std::vector<FileFormat> losslessCloudFormats();

// ".pcd, .ply or .bin"
std::string extensionsText(const std::vector<FileFormat>& formats);

} // namespace rangeloom
