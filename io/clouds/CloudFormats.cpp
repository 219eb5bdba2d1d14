#include "io/clouds/CloudFormats.h"

#include "core/Text.h"
#include "core/UsualFields.h"
#include "io/clouds/Bin.h"
#include "io/clouds/NpyCloud.h"
#include "io/clouds/Pcd.h"
#include "io/clouds/Ply.h"
#include "io/clouds/TextCloud.h"
#include "io/survey/E57.h"
#include "io/survey/Las.h"
#include "io/survey/Ptx.h"

namespace rangeloom {
namespace {

// Field after field, and point after point. `asStored` gives a table in the fields and types of the format.
class BinaryRowWriter : public RowWriter {
public:
    BinaryRowWriter(OutputFile& file, Table (*asStored)(const Table&)) : m_file(file), m_asStored(asStored) {}
    void append(const Table& piece) override
    {
        writeBinaryRecords(m_file, m_asStored ? m_asStored(piece) : piece);
    }

private:
    OutputFile& m_file;
    Table (*m_asStored)(const Table&);
};

std::unique_ptr<RowWriter> startPcd(OutputFile& file, const Table& shape, std::int64_t rows)
{
    file.write(pcdHeaderForRows(shape, rows));
    return std::make_unique<BinaryRowWriter>(file, nullptr);
}

std::unique_ptr<RowWriter> startPly(OutputFile& file, const Table& shape, std::int64_t rows)
{
    file.write(plyHeader(asPlyTable(shape), rows));
    return std::make_unique<BinaryRowWriter>(file, asPlyTable);
}

std::unique_ptr<RowWriter> startBin(OutputFile& file, const Table&, std::int64_t)
{
    return std::make_unique<BinaryRowWriter>(file, asBinTable);
}

} // namespace

const std::vector<CloudFormat>& cloudFormatTable()
{
    static const std::vector<CloudFormat> formats{
        {.extension = ".pcd",
         .description = "Point Cloud Library",
         .read = readPcd,
         .readViewpoint = readPcdViewpoint,
         .locate = locatePcd,
         .startFile = startPcd,
         .withUsualNames = withPcdNames},
        {.extension = ".ply",
         .description = "Stanford polygon format",
         .read = readPly,
         .locate = locatePly,
         .startFile = startPly,
         .withUsualNames = withPlyNames},
        {.extension = ".bin",
         .description = "KITTI's bare floats",
         .read = readBin,
         .locate = locateBin,
         .startFile = startBin,
         .onlyFields = {"x", "y", "z", "intensity"}},
        {.extension = ".las",
         .description = "ASPRS LAS",
         .read = readLas,
         .startFile = startLas,
         .withUsualNames = withLasNames,
         .signature = "LASF"},
        {.extension = ".laz", .description = "Compressed LAS", .read = readLas, .signature = "LASF"},
        {.extension = ".e57", .description = "ASTM E57", .openScans = openE57, .signature = "ASTM-E57"},
        {.extension = ".ptx", .description = "Leica's scans as text", .openScans = openPtx},
        {.extension = ".pts", .description = "Leica's points as text", .read = readTextCloud},
        {.extension = ".xyz", .description = "Points as text", .read = readTextCloud},
        {.extension = ".txt",
         .description = "Points as text",
         .read = readTextCloud,
         .checkIsCloud = checkTextCloud},
        {.extension = ".csv",
         .description = "Points as a table",
         .read = readTextCloud,
         .checkIsCloud = checkTextCloud},
        {.extension = ".npy",
         .description = "NumPy array",
         .read = readNpyCloud,
         .checkIsCloud = checkNpyCloud,
         .signature = "\x93NUMPY"},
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

bool isNamedAsCloud(const Path& path)
{
    const CloudFormat* format = findCloudFormat(path);
    return format && !format->checkIsCloud;
}

std::vector<FileFormat> cloudFormats()
{
    std::vector<FileFormat> formats;
    for (const CloudFormat& format : cloudFormatTable())
        formats.push_back({format.extension, format.description, format.startFile != nullptr});
    return formats;
}

bool isNamedAsLas(const Path& path)
{
    return extensionOf(path) == ".las" || extensionOf(path) == ".laz";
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
        if (format.startFile && format.onlyFields.empty())
            formats.push_back({format.extension, format.description});
    }
    return formats;
}

bool keepsEveryField(const std::string& extension)
{
    return std::ranges::count(losslessCloudFormats(), extension, &FileFormat::extension) > 0;
}

std::string extensionsText(const std::vector<FileFormat>& formats)
{
    std::vector<std::string> extensions(formats.size());
    std::transform(formats.begin(), formats.end(), extensions.begin(),
                   [](const FileFormat& format) { return format.extension; });
    return alternatives(extensions);
}

} // namespace rangeloom
