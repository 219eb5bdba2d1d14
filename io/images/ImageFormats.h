// Every format of image file. To add one, write its writer and reader in this folder and give it a row in
// ImageFormats.cpp. Data sets, help texts, dialogs and messages all take their lists from there.
#pragma once

#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "io/images/Channels.h"

namespace rangeloom {

struct ImageFormat {
    enum Holds {
        OneChannel,     // the values of any one channel
        RangeOrPicture, // the range, or any one channel in colours
        AllChannels,
    };

    const char* extension;
    const char* description;
    Holds holds;

    // Returns the metadata of what it wrote, and may add notes for the user.
    ImageMetadata (*write)(OutputFile&, const HostImage&, const ExportOptions&,
                           std::vector<std::string>& notes);
    // One point for each pixel that is not empty.
    Table (*read)(const InputFile&);

    ImageParts needs = {};           // whatever the channel
    bool hasSidecar = false;         // its metadata goes into a .json beside it
    const char* otherExtension = ""; // that it is also known by

    std::string name() const { return extension + 1; } // "npy"
};

const std::vector<ImageFormat>& imageFormatTable();

// By its extension, with or without the dot and in any letter case; null if there is none.
const ImageFormat* findImageFormat(std::string_view extension);

// The extensions of the formats that hold that, as in ".npy or .tif".
std::string extensionsHolding(ImageFormat::Holds holds);

// Where a format without a place for metadata keeps it.
Path sidecarOf(const Path& image);

} // namespace rangeloom
