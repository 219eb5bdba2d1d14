// Image files of any format.
#pragma once

#include "io/images/ImageFormats.h"

namespace rangeloom {

// By the extension. Throws UsageError.
const ImageFormat& imageFormatOf(const Path& path);

// Throws UsageError for what the format cannot hold.
void checkExport(const ImageFormat& format, const ExportOptions& options);

// Throws unless a cloud with these fields has the channel that the options name.
void requireExportedChannel(const std::vector<Field>& fields, const ExportOptions& options);

ImageParts partsToExport(const ImageFormat& format, const ExportOptions& options);

// The files that an image consists of: itself, and its sidecar if it has one.
std::vector<Path> filesOfImage(const Path& path);

// Throws FileError if one of those is an input.
void checkImageOutput(const Path& path, const InputGuard& inputs);

// Throws FileError if one of them is protected, or is a file of the user's that has the sidecar's name.
void checkReplaceable(const Path& path);

// An image that has been written under temporary names.
class PendingImage {
public:
    PendingImage(const Path& path, const HostImage& image, const ExportOptions& options);

    // Whether the files that it would replace already hold the same bytes.
    bool equalsTarget() const { return m_file.equalsTarget() && (!m_sidecar || m_sidecar->equalsTarget()); }

    // Gives the files their names, and returns what the user should be told, if anything.
    std::vector<std::string> commit();

private:
    OutputFile m_file;
    std::optional<OutputFile> m_sidecar;
    std::vector<std::string> m_notes;
};

inline std::vector<std::string> writeImage(const Path& path, const HostImage& image,
                                           const ExportOptions& options)
{
    return PendingImage(path, image, options).commit();
}

// One point for each pixel that is not empty, in the frame of the original cloud, with the fields that the
// file holds. Stored coordinates are used where there are any; else the pixel's centre is.
Table readImagePoints(const Path& path);

} // namespace rangeloom
