#include "io/clouds/CloudFormats.h"

#include "core/Text.h"
#include "io/clouds/Bin.h"
#include "io/clouds/Pcd.h"
#include "io/clouds/Ply.h"

namespace rangeloom {

const std::vector<CloudFormat>& cloudFormatTable()
{
    static const std::vector<CloudFormat> formats{
        {.extension = ".pcd",
         .description = "Point Cloud Library",
         .read = readPcd,
         .readViewpoint = readPcdViewpoint,
         .locate = locatePcd,
         .writeRows = writeBinaryRecords,
         .header = pcdHeaderForRows},
        {.extension = ".ply",
         .description = "Stanford polygon format",
         .read = readPly,
         .locate = locatePly,
         .writeRows = writeBinaryRecords,
         .header = plyHeader,
         .asStored = asPlyTable},
        {.extension = ".bin",
         .description = "KITTI's bare floats",
         .read = readBin,
         .locate = locateBin,
         .writeRows = writeBinaryRecords,
         .asStored = asBinTable,
         .onlyFields = {"x", "y", "z", "intensity"}},
    };
    return formats;
}

const CloudFormat* findCloudFormat(const Path& path)
{
    const std::string extension = extensionOf(path);
    for (const CloudFormat& format : cloudFormatTable()) {
        if (extension == format.extension)
            return &format;
    }
    return nullptr;
}

std::vector<FileFormat> cloudFormats()
{
    std::vector<FileFormat> formats;
    for (const CloudFormat& format : cloudFormatTable())
        formats.push_back({format.extension, format.description, format.writeRows != nullptr});
    return formats;
}

std::vector<FileFormat> writtenCloudFormats()
{
    std::vector<FileFormat> formats = cloudFormats();
    std::erase_if(formats, [](const FileFormat& format) { return !format.canWrite; });
    return formats;
}

std::vector<FileFormat> losslessCloudFormats()
{
    std::vector<FileFormat> formats;
    for (const CloudFormat& format : cloudFormatTable()) {
        if (format.writeRows && format.onlyFields.empty())
            formats.push_back({format.extension, format.description});
    }
    return formats;
}

std::string extensionsText(const std::vector<FileFormat>& formats)
{
    std::vector<std::string> extensions(formats.size());
    std::transform(formats.begin(), formats.end(), extensions.begin(),
                   [](const FileFormat& format) { return format.extension; });
    return alternatives(extensions);
}

} // namespace rangeloom
