#include "io/ImageExport.h"

#include "io/Metadata.h"
#include "io/Npy.h"
#include "io/Pcd.h"
#include "io/Png.h"
#include "io/Tiff.h"

namespace rl {
namespace {

constexpr double finestUnitM = 1.0 / 256;

std::string formatName(const Path& path)
{
    const std::string ending = endingOf(path);
    return ending == ".tiff" ? "tif" : ending.substr(ending.empty() ? 0 : 1);
}

// 0 is an empty pixel. The unit doubles until the farthest range fits.
Field quantise(const Buffer<float>& range, double& unitM)
{
    const double farthest = *std::max_element(range.begin(), range.end());
    for (unitM = finestUnitM; farthest / unitM > 65535;)
        unitM *= 2;
    const Buffer<std::uint16_t> steps(range.size());
    for (std::int64_t i = 0; i < range.size(); ++i)
        steps[i] = range[i] < 0 ? 0 : std::uint16_t(std::max(1.0, range[i] / unitM + 0.5));
    return Field::wrap("range", steps);
}

void writeArchive(OutputFile& file, const RangeImage& image, const ImageMetadata& metadata)
{
    const Buffer<double> pose(16, 0.0);
    const auto rows = image.pose.rows();
    std::copy(rows.begin(), rows.end(), pose.begin());
    pose[15] = 1;

    std::vector<Field> fields{
        {"meta"},    Field::wrap("pose", pose), Field::wrap("pixel", image.pixels, 2), image.channel("range"),
        image.xyz(), image.channel("index")};
    if (!image.normals.empty())
        fields.push_back(image.channel("normal"));
    for (const Field& stored : image.points.fields) {
        Field field = isPackedColour(stored) ? image.channel(stored.name) : stored;
        // The name becomes that of a file in the archive, so it must not be a path.
        std::replace_if(
            field.name.begin(), field.name.end(), [](char c) { return c == '/' || c == '\\' || c == 0; },
            '_');
        addUnique(fields, field);
    }
    std::vector<NamedArray> arrays{{fields[1], {4, 4}}, {fields[2], {fields[2].rows}}};
    for (size_t i = 3; i < fields.size(); ++i)
        arrays.push_back({fields[i], {image.model.height, image.model.width}});
    writeNpz(file, arrays, toJson(metadata));
}

void writeOrganised(OutputFile& file, const RangeImage& image, const ImageMetadata& metadata)
{
    Table table = image.points.toTable();
    const std::vector<Field> own(table.fields.begin() + 3, table.fields.end());
    table.fields.resize(3);
    const Buffer<float> range(table.rows);
    std::replace_copy(image.range.begin(), image.range.end(), range.begin(), -1.f,
                      NAN); // a PCD's empty value
    table.fields.push_back(Field::wrap("range", range));
    table.fields.push_back(image.channel("index"));
    for (int axis = 0; axis < 3 && !image.normals.empty(); ++axis) {
        const Buffer<float> part(table.rows);
        for (std::int64_t i = 0; i < table.rows; ++i) {
            const float* normal = &image.normals[3 * i];
            part[i] = float((image.pose.rotation * glm::dvec3(normal[0], normal[1], normal[2]))[axis]);
        }
        table.fields.push_back(Field::wrap(fmt::format("normal_{}", "xyz"[axis]), part));
    }
    for (const Field& field : own)
        addUnique(table.fields, field);
    table.viewpoint = image.pose;
    table.metadata = toJson(metadata);
    file.write(pcdHeader(table, image.model.width, image.model.height));
    writeBinaryRecords(file, table);
}

// Only the metadata of an earlier image may be replaced: a .json of the same name could be anything.
void checkSidecar(const Path& path)
{
    try {
        if (std::filesystem::exists(path))
            parseImageMetadata(readText(path, limits::headerBytes));
    } catch (const Error&) {
        throw FileError(path,
                        "the image's metadata would replace this file; move it, or choose another name");
    }
}

} // namespace

void ExportOptions::validate() const
{
    if (colormap && format != ImageFormat::Png)
        fail<UsageError>("--colormap makes a picture, which needs a .png");
    if (format == ImageFormat::Png && !colormap && lowered(channel) != "range")
        fail<UsageError>(
            "a 16-bit .png holds only the range; add --colormap for a picture of {}, or write a .npy or .tif",
            excerpt(channel));
    if (limits && !(colormap && limits->low < limits->high))
        fail<UsageError>("--limits takes LOW,HIGH with LOW below HIGH, and needs --colormap");
}

ImageParts ExportOptions::parts() const
{
    ImageParts parts = partsForChannel(channel);
    parts.points |= format == ImageFormat::Npz || format == ImageFormat::Pcd;
    parts.pixels = format == ImageFormat::Npz;
    return parts;
}

bool isImagePath(const Path& path)
{
    const auto& names = settings::format.names;
    return std::find(names.begin(), names.end(), formatName(path)) != names.end();
}

ImageFormat imageFormatOf(const Path& path)
{
    if (!isImagePath(path))
        fail<UsageError>("{}: an image's name ends in one of .{}", path.string(),
                         joined(settings::format.names, ", ."));
    return settings::format.parse(formatName(path));
}

Path sidecarOf(const Path& path)
{
    return Path(path).replace_extension(".json");
}

std::vector<std::string> writeImage(const Path& path, const RangeImage& image, const ExportOptions& options)
{
    options.validate();
    Raster raster{image.model.width, image.model.height, image.channel(options.channel)};
    ImageMetadata metadata{image.model, image.pose};
    const bool wholeImage = options.format == ImageFormat::Npz || options.format == ImageFormat::Pcd;
    if (!wholeImage)
        metadata.channel = raster.values.name;
    if (options.colormap) {
        std::optional<ColourLimits> limits = options.limits;
        raster.values = colourise(raster.values, image.index, *options.colormap, limits);
        metadata.colormap = options.colormap;
        metadata.limits = *limits;
    } else if (options.format == ImageFormat::Png) {
        raster.values = quantise(image.range, metadata.unitM);
    }
    raster.metadata = toJson(metadata);

    OutputFile file(path);
    withFile(path, [&] {
        switch (options.format) {
        case ImageFormat::Npy:
            checkSidecar(sidecarOf(path));
            writeNpy(file, raster);
            return writeText(sidecarOf(path), raster.metadata + "\n");
        case ImageFormat::Npz:
            return writeArchive(file, image, metadata);
        case ImageFormat::Png:
            return writePng(file, raster);
        case ImageFormat::Tif:
            return writeTiff(file, raster);
        case ImageFormat::Pcd:
            return writeOrganised(file, image, metadata);
        }
    });
    file.commit();
    if (options.format == ImageFormat::Png && !options.colormap && metadata.unitM > finestUnitM)
        return {fmt::format(
            "ranges beyond 256 m need a PNG unit of {:g} m in place of 1/256 m; the file records it",
            metadata.unitM)};
    return {};
}

} // namespace rl
