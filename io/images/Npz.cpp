#include "io/images/Npz.h"

#include "core/Colours.h"
#include "io/images/Zip.h"

namespace rangeloom {
namespace {

ZipMember memberOf(const Field& values, const std::vector<std::int64_t>& shape)
{
    return {values.name + ".npy", npyHeader(values, shape), {values.data<char>(), size_t(values.bytes())}};
}

std::string readString(const NpyHeader& header, const ByteReader& read)
{
    const std::string& type = header.type;
    const auto length = type.starts_with("|S") ? parseNumber<std::uint32_t>(type.substr(2)) : std::nullopt;
    if (!length || *length > limits::headerBytes)
        fail("its array 'meta' is not one string");
    std::string text(*length, ' ');
    read(text.data(), *length);
    return text;
}

// The layer of each point that was projected, or -1 if it has no pixel of its own.
Field layersOfPoints(const HostImage& image)
{
    const SharedArray<std::int32_t> layers(image.pixels.size() / 2, -1);
    for (std::int64_t i = 0; i < image.index.size(); ++i) {
        if (image.index[i] >= 0)
            layers[image.index[i]] = std::int32_t(i / image.model.pixels());
    }
    return Field::wrap("pixel_layer", layers);
}

} // namespace

ImageMetadata writeNpzImage(OutputFile& file, const HostImage& image, const ExportOptions&,
                            std::vector<std::string>&)
{
    ImageMetadata metadata{.model = image.model,
                           .pose = image.pose,
                           .isFilled = !image.invented.empty(),
                           .las = image.points.las};
    const SharedArray<double> pose(16, 0.0);
    const auto rows = image.pose.rows();
    std::copy(rows.begin(), rows.end(), pose.begin());
    pose[15] = 1;

    // The first arrays are not images. They stand here so that no field takes their names.
    std::vector<Field> fields{{"meta"}, Field::wrap("pose", pose), Field::wrap("pixel", image.pixels, 2)};
    const bool hasPointLayers = image.model.layers > 1 && image.pixels.data();
    if (hasPointLayers)
        fields.push_back(layersOfPoints(image));
    const size_t firstImage = fields.size();
    fields.insert(fields.end(), {image.channel("range"), image.xyz(), image.channel("index")});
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
    std::vector<ZipMember> members{memberOf(fields[1], {4, 4})};
    if (image.pixels.data())
        members.push_back(memberOf(fields[2], {fields[2].rows}));
    if (hasPointLayers)
        members.push_back(memberOf(fields[3], {fields[3].rows}));
    for (size_t i = firstImage; i < fields.size(); ++i) {
        members.push_back(memberOf(fields[i], shapeOf(image.model)));
        if (metadata.isFilled && fields[i].name == fillMaskChannel)
            members.back().head = npyHeader("|b1", shapeOf(image.model));
    }
    const std::string json = toJson(metadata);
    members.push_back({"meta.npy", npyHeader(fmt::format("|S{}", json.size()), {}), json});
    writeZip(file, members);
    return metadata;
}

NpzImages readNpz(const InputFile& file)
{
    NpzImages result;
    forEachZipMember(file, [&](const std::string& member, std::int64_t, const ByteReader& read) {
        if (member == "meta.npy")
            result.metadata = readString(readNpyHeader(read), read);
    });
    const int layers = parseImageMetadata(result.metadata).model.layers;
    forEachZipMember(file, [&](const std::string& member, std::int64_t bytes, const ByteReader& read) {
        const std::string name = Path(member).stem();
        if (name == "meta" || name == "pixel" || name == "pose" || (name == "pixel_layer" && layers > 1))
            return;
        const NpyHeader header =
            extensionOf(member) == ".npy" ? readNpyHeader(read).stacked(layers) : NpyHeader();
        if (header.isImage() && fitsRaster(header.shape[1], header.shape[0]))
            result.rasters.push_back(readNpyRaster(header, read, name, bytes));
        else
            result.notImages.push_back(name);
    });
    return result;
}

Table readNpzImage(const InputFile& file)
{
    NpzImages archive = readNpz(file);
    const ImageMetadata metadata = parseImageMetadata(archive.metadata);
    std::vector<Field> fields;
    for (const Raster& raster : archive.rasters) {
        if (raster.values.name == "range" || raster.values.name == "xyz")
            checkShape(raster, metadata.model);
        if (raster.width == metadata.model.width &&
            raster.height == metadata.model.layers * metadata.model.height)
            fields.push_back(raster.values);
        else
            archive.notImages.push_back(raster.values.name);
    }
    const std::optional<Field> invented = takeFillMask(fields, metadata);
    const Field *range = findField(fields, "range"), *xyz = findField(fields, "xyz");
    if (!range || !xyz || xyz->count != 3)
        fail("it lacks the arrays range and xyz");
    const SharedArray<std::int32_t> pixels = measuredPixels(*range, invented);
    PointCloud cloud = pointsOfPixels(
        pixels, metadata, [&](int i) { return glm::dvec3(xyz->at(i, 0), xyz->at(i, 1), xyz->at(i, 2)); });
    for (const Field& field : fields) {
        if (&field == range || &field == xyz || field.name == "normal")
            continue;
        cloud.fields.push_back((isColour(field) ? packColour(field) : field).gathered(pixels));
        cloud.fields.back().name = printable(field.name);
    }
    Table table = cloud.toTable();
    if (!archive.notImages.empty())
        table.notes.push_back("left out what is not a number for each pixel: " + joined(archive.notImages));
    return table;
}

} // namespace rangeloom
