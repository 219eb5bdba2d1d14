// Every format of point file. To add one, write its reader in this folder, and a writer if it is to be
// written, and give it a row in CloudFormats.cpp. Folders of scans, help texts, dialogs and messages all take
// their lists from there.
#pragma once

#include "io/clouds/Records.h"
#include "io/clouds/StoredScans.h"
#include "rangeloom/Cloud.h"

namespace rangeloom {

struct CloudFormat {
    const char* extension;
    const char* description;

    // A format has one of these two: the second if a file holds scans, each with its pose.
    Table (*read)(const InputFile&, const ReadOptions&, const Progress&) = nullptr;
    StoredScans (*openScans)(const Path&, const Progress&) = nullptr;

    // For an extension that much else has too. Throws DataError unless the file starts as a cloud.
    void (*checkIsCloud)(const InputFile&) = nullptr;

    // The viewpoint, without reading the points. Null for a format that has none.
    std::optional<Pose> (*readViewpoint)(const InputFile&) = nullptr;

    // Unset for a file that must be read from its start, such as text. Null if all of the format's must.
    std::optional<BinaryPoints> (*locate)(const InputFile&, const ReadOptions&) = nullptr;

    // Writes the header for that many rows with the fields of `shape`. Null for a format that is only read.
    std::unique_ptr<RowWriter> (*startFile)(OutputFile&, const Table& shape, std::int64_t rows) = nullptr;
    std::vector<Field> (*withUsualNames)(std::vector<Field>) = nullptr; // of colours and normals
    std::vector<std::string> onlyFields = {};                           // empty if it holds any field

    // Its first bytes, which CloudFile.cpp refuses under any other extension.
    std::string_view signature = {};
};

const std::vector<CloudFormat>& cloudFormatTable();

// By the extension; null if there is none.
const CloudFormat* findCloudFormat(const Path& path);

// Whether the extension alone makes it a cloud, as .pcd does and .txt does not.
bool isNamedAsCloud(const Path& path);

// Compressed or not.
bool isNamedAsLas(const Path& path);

std::vector<FileFormat> writtenCloudFormats();

// Of those, the ones that keep every field.
std::vector<FileFormat> losslessCloudFormats();
bool keepsEveryField(const std::string& extension);

// ".pcd, .ply or .bin"
std::string extensionsText(const std::vector<FileFormat>& formats);

} // namespace rangeloom
