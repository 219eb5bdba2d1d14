#include "io/images/Channels.h"

#include "core/Unprojector.h"

#include <limits>

namespace rangeloom {
namespace {

bool holds(Scalar type, double value)
{
    return type.kind == 'F' || type.visit([&](auto zero) {
        using Limits = std::numeric_limits<decltype(zero)>;
        return value == std::floor(value) && value >= double(Limits::lowest()) &&
               value < double(Limits::max()) + 1;
    });
}

} // namespace

Field exportedChannel(const HostImage& image, const ExportOptions& options)
{
    Field stored = image.channel(channelsNamed(options.channel, image.points.fields)[0]);
    if (!options.empty || isMaskChannel(image.points.fields, options.channel))
        return stored;
    // A copy, in a type that holds the value too: -1 does not fit a ring's uint16.
    const double empty = *options.empty;
    const Scalar wider = stored.type.bytes < 4 && holds(Scalar::of<std::int32_t>(), empty)
                             ? Scalar::of<std::int32_t>()
                             : Scalar::of<double>();
    const Field source = stored.converted(holds(stored.type, empty) ? stored.type : wider);
    Field result = source.withRows(source.rows);
    const bool normals = stored.name == "normal"; // a filled pixel may have none
    result.type.visit([&](auto zero) {
        using T = decltype(zero);
        for (std::int64_t i = 0; i < result.rows * result.count; ++i) {
            const T value = source.data<T>()[i];
            result.data<T>()[i] =
                image.range[i / result.count] < 0 || (normals && std::isnan(value)) ? T(empty) : value;
        }
    });
    return result;
}

StackOptions stackOptionsOf(const ExportOptions& options, const std::vector<Field>& fields)
{
    return {channelsNamed(options.channel, fields), options.means, options.deviations, options.empty};
}

std::optional<ExportedStack> exportedStack(const HostImage& image, const ExportOptions& options,
                                           std::vector<std::string>& notes)
{
    const StackOptions stack = stackOptionsOf(options, image.points.fields);
    if (stack.channels.size() == 1 && !stack.normalises())
        return std::nullopt;
    const std::vector<Plane> planes = planesOf(stack, image.points.fields);
    const Field values =
        Field::make<float>(lowered(joined(stack.channels, ",")), std::ssize(planes) * image.range.size());
    if (const auto rounded = stackChannels(image, stack, planes, values.data<float>()); !rounded.empty())
        notes.push_back(fmt::format("a stack is float32, in which {} lost digits", joined(rounded)));
    ImageMetadata metadata = metadataOf(image, values);
    for (const Plane& plane : planes) {
        metadata.planes.push_back(plane.name);
        if (stack.normalises()) {
            metadata.means.push_back(plane.scale.mean);
            metadata.deviations.push_back(plane.scale.deviation);
        }
    }
    return ExportedStack{values, metadata};
}

ImageMetadata metadataOf(const HostImage& image, const Field& channel)
{
    if (image.invented.size() > limits::maskPixels)
        fail<UsageError>(
            "with ExportOptions::fill, a file of one channel holds at most {} pixels; write an .npz",
            countText(limits::maskPixels));
    return {.model = image.model,
            .pose = image.poseInWorld.value_or(image.pose),
            .channel = channel.name,
            .isFilled = !image.invented.empty(),
            .invented = image.invented,
            .las = image.points.las};
}

std::vector<std::int64_t> shapeOf(const SensorModel& model)
{
    std::vector<std::int64_t> shape{model.layers, model.height, model.width};
    shape.erase(shape.begin(), shape.begin() + (model.layers == 1));
    return shape;
}

Raster rasterOf(const Field& values, const ImageMetadata& metadata)
{
    return {metadata.model.width, metadata.model.layers * metadata.model.height, values, toJson(metadata)};
}

void checkShape(const Raster& raster, const SensorModel& model)
{
    if (raster.width != model.width || raster.height != model.layers * model.height) {
        fail("it has {} rows and {} columns, but its metadata says {} and {}", raster.height, raster.width,
             model.layers * model.height, model.width);
    }
}

SharedArray<std::int32_t> measuredPixels(const Field& range, const std::optional<Field>& invented)
{
    return indicesWhere(range.rows, [&](std::int64_t i) {
        return range.at(i) > 0 && std::isfinite(range.at(i)) && !(invented && invented->at(i) != 0);
    });
}

std::optional<Field> takeFillMask(std::vector<Field>& fields, const ImageMetadata& metadata)
{
    if (!metadata.isFilled)
        return std::nullopt;
    const Field* stored = findField(fields, fillMaskChannel);
    if (!stored || stored->count != 1)
        fail("its holes were filled, but it lacks {}, which tells the invented points from the others",
             fillMaskChannel);
    Field mask = *stored;
    fields.erase(fields.begin() + (stored - fields.data()));
    return mask;
}

PointCloud pointsOfPixels(const SharedArray<std::int32_t>& pixels, const ImageMetadata& metadata,
                          const std::function<glm::dvec3(int pixel)>& inSensorFrame)
{
    const Pose& pose = metadata.pose;
    PointCloud cloud = PointCloud::withSize(pixels.size());
    cloud.las = metadata.las;
    cloud.origin = originNear(positionOf(pose));
    cloud.viewpoint = pose;
    for (std::int64_t i = 0; i < pixels.size(); ++i)
        cloud.setPoint(i, pose * inSensorFrame(pixels[i]));
    return cloud;
}

Table pointsOfRanges(const Raster& raster)
{
    const ImageMetadata metadata = parseImageMetadata(raster.metadata);
    if (!metadata.means.empty())
        fail("its values were normalised, so it no longer holds ranges");
    if ((metadata.channel != "range" && std::ranges::count(metadata.planes, "range") == 0) ||
        raster.values.count != 1)
        fail("it holds the channel {}, not the range", excerpt(metadata.channel));
    checkShape(raster, metadata.model);
    const Unprojector unprojector(metadata.model);
    const auto pointAt = [&](int pixel) {
        return unprojector.point(pixel / raster.width % metadata.model.height, pixel % raster.width,
                                 raster.values.at(pixel) * metadata.unitM);
    };
    std::vector<Field> masks;
    if (!metadata.invented.empty())
        masks.push_back(Field::wrap(fillMaskChannel, metadata.invented));
    return pointsOfPixels(measuredPixels(raster.values, takeFillMask(masks, metadata)), metadata, pointAt)
        .toTable();
}

} // namespace rangeloom
