// Writes a range image in any of its formats. The window and the commands both come through here.
#pragma once

#include "core/Colours.h"
#include "core/RangeImage.h"
#include "io/OutputFile.h"

namespace rl {

struct ExportOptions {
    ImageFormat format = ImageFormat::Npy;
    std::string channel = "range";
    std::optional<Colormap> colormap = {};
    std::optional<ColourLimits> limits = {};

    // Throws UsageError for what the format cannot hold.
    void validate() const;
    ImageParts parts() const;
};

bool isImagePath(const Path& path);

// By the ending. Throws UsageError.
ImageFormat imageFormatOf(const Path& path);

// Where a .npy keeps its metadata.
Path sidecarOf(const Path& path);

// Returns what the user should be told, if anything.
std::vector<std::string> writeImage(const Path& path, const RangeImage& image, const ExportOptions& options);

} // namespace rl
