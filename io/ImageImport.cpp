#include "io/ImageImport.h"

#include "core/PointCloud.h"
#include "io/ImageExport.h"
#include "io/Metadata.h"
#include "io/Npy.h"
#include "io/Pcd.h"
#include "io/Png.h"
#include "io/Tiff.h"

namespace rl {
namespace {

Buffer<std::int32_t> filledPixels(const Field& range)
{
    return indicesWhere(range.rows,
                        [&](std::int64_t i) { return range.at(i) > 0 && std::isfinite(range.at(i)); });
}

void checkShape(const Raster& raster, const SensorModel& model)
{
    if (raster.width != model.width || raster.height != model.height) {
        fail("it has {} rows and {} columns, but its metadata says {} and {}", raster.height, raster.width,
             model.height, model.width);
    }
}

// `inSensorFrame` gives a pixel's point.
template <class PointAt>
PointCloud placed(const Buffer<std::int32_t>& pixels, const Pose& pose, const PointAt& inSensorFrame)
{
    PointCloud cloud = PointCloud::withSize(pixels.size());
    cloud.origin = originNear(pose.position);
    cloud.viewpoint = pose;
    for (std::int64_t i = 0; i < pixels.size(); ++i)
        cloud.setPoint(i, pose * inSensorFrame(pixels[i]));
    return cloud;
}

Table fromRanges(const Raster& raster, const ImageMetadata& metadata)
{
    if (metadata.channel != "range" || raster.values.count != 1)
        fail("it holds the channel {}, not the range", excerpt(metadata.channel));
    checkShape(raster, metadata.model);
    const Unprojector unprojector(metadata.model);
    return placed(filledPixels(raster.values), metadata.pose,
                  [&](int pixel) {
                      return unprojector.point(pixel / raster.width, pixel % raster.width,
                                               raster.values.at(pixel) * metadata.unitM);
                  })
        .toTable();
}

Table fromRanges(const Raster& raster)
{
    return fromRanges(raster, parseImageMetadata(raster.metadata));
}

Field packColour(const Field& colour)
{
    Field packed = Field::make<std::uint32_t>(colour.name, colour.rows);
    const auto colours = ownColours(colour).value();
    std::copy(colours.begin(), colours.end(), packed.data<std::uint32_t>());
    return packed;
}

Table fromArchive(const NpzImages& archive)
{
    const ImageMetadata metadata = parseImageMetadata(archive.metadata);
    std::vector<Field> fields;
    for (const Raster& raster : archive.rasters) {
        checkShape(raster, metadata.model);
        fields.push_back(raster.values);
    }
    const Field *range = findField(fields, "range"), *xyz = findField(fields, "xyz");
    if (!range || !xyz || xyz->count != 3)
        fail("it lacks the arrays range and xyz");
    const Buffer<std::int32_t> pixels = filledPixels(*range);
    PointCloud cloud = placed(pixels, metadata.pose,
                              [&](int i) { return glm::dvec3(xyz->at(i, 0), xyz->at(i, 1), xyz->at(i, 2)); });
    for (const Field& field : fields) {
        if (&field == range || &field == xyz || field.name == "normal")
            continue;
        Field& added = cloud.fields.emplace_back(isColour(field) ? packColour(field).gathered(pixels)
                                                                 : field.gathered(pixels));
        added.name = joined(words(printable(added.name)), "_").append(added.name.empty() ? "unnamed" : "");
    }
    return cloud.toTable();
}

Table fromOrganised(Table table)
{
    parseImageMetadata(table.metadata);
    table.coordinates();
    const Field* range = findField(table.fields, "range");
    if (!range)
        fail("it lacks the field range");
    const Buffer<std::int32_t> pixels = filledPixels(*range);
    table.fields.erase(table.fields.begin() + (range - table.fields.data()));
    table.metadata.clear();
    return table.gathered(pixels);
}

} // namespace

Table unproject(const Path& path)
{
    const ImageFormat format = imageFormatOf(path);
    const InputFile file(path);
    return withFile(path, [&] {
        switch (format) {
        case ImageFormat::Npz:
            return fromArchive(readNpz(file));
        case ImageFormat::Png:
            return fromRanges(readPng(file));
        case ImageFormat::Tif:
            return fromRanges(readTiff(file));
        case ImageFormat::Pcd:
            return fromOrganised(readPcd(file, {}));
        case ImageFormat::Npy:
            break;
        }
        const Raster raster = readNpy(file);
        const Path sidecar = sidecarOf(path);
        if (!std::filesystem::exists(sidecar))
            fail("its metadata, {}, is missing", sidecar.filename().string());
        return fromRanges(raster, withFile(sidecar, [&] {
                              return parseImageMetadata(readText(sidecar, limits::headerBytes));
                          }));
    });
}

} // namespace rl
