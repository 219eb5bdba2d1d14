#include "io/images/ImageFormats.h"

#include "io/images/Npy.h"
#include "io/images/Npz.h"
#include "io/images/OrganisedPcd.h"
#include "io/images/Png.h"
#include "io/images/Tiff.h"

namespace rangeloom {

const std::vector<ImageFormat>& imageFormatTable()
{
    static const std::vector<ImageFormat> formats{
        {.extension = ".npy",
         .description = "NumPy array of one channel",
         .holds = ImageFormat::OneChannel,
         .write = writeNpyImage,
         .read = readNpyImage,
         .hasSidecar = true},
        {.extension = ".npz",
         .description = "NumPy archive of every channel",
         .holds = ImageFormat::AllChannels,
         .write = writeNpzImage,
         .read = readNpzImage,
         .needs = {.points = true, .pixels = true}},
        {.extension = ".png",
         .description = "16-bit range",
         .holds = ImageFormat::RangeOrPicture,
         .write = writePngImage,
         .read = readPngImage},
        {.extension = ".tif",
         .description = "Float TIFF of one channel",
         .holds = ImageFormat::OneChannel,
         .write = writeTiffImage,
         .read = readTiffImage,
         .otherExtension = ".tiff"},
        {.extension = ".pcd",
         .description = "Organised cloud",
         .holds = ImageFormat::AllChannels,
         .write = writePcdImage,
         .read = readPcdImage,
         .needs = {.points = true}},
    };
    return formats;
}

const ImageFormat* findImageFormat(std::string_view extension)
{
    const std::string wanted = (extension.starts_with('.') ? "" : ".") + lowered(extension);
    for (const ImageFormat& format : imageFormatTable()) {
        if (wanted == format.extension || wanted == format.otherExtension)
            return &format;
    }
    return nullptr;
}

std::vector<FileFormat> imageFormats()
{
    std::vector<FileFormat> formats;
    for (const ImageFormat& format : imageFormatTable())
        formats.push_back({format.extension, format.description});
    return formats;
}

std::string extensionsHolding(ImageFormat::Holds holds)
{
    std::vector<std::string> extensions;
    for (const ImageFormat& format : imageFormatTable()) {
        if (format.holds == holds)
            extensions.emplace_back(format.extension);
    }
    return alternatives(extensions);
}

Path sidecarOf(const Path& image)
{
    return Path(image).replace_extension(".json");
}

} // namespace rangeloom
