// Single images on the host, as the commands make them; pictures; and the way from ranges back to points.
#include "io/images/ImageFile.h"
#include "io/images/Png.h"
#include "pipeline/interface/ImageData.h"
#include "python/bindings/Module.h"
#include "python/bindings/Scans.h"

namespace rangeloom::python {
namespace {

using FloatImage = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;

std::vector<size_t> sizesOf(const SensorModel& model)
{
    const std::vector<std::int64_t> shape = shapeOf(model);
    return {shape.begin(), shape.end()};
}

// The caller may write to it, so it must not share the image's storage.
nb::object copyToNumpy(const Field& values, const SensorModel& model)
{
    const Field copy = values.withRows(values.rows);
    std::copy_n(values.data(), values.bytes(), copy.data());
    return toNumpy(copy, sizesOf(model));
}

nb::dict arraysOf(const RangeImage& image)
{
    const auto [whole, xyz] = withoutGil([&] {
        const HostImage parts = image.data().with({.points = true, .pixels = true});
        return std::pair(parts, parts.xyz());
    });
    nb::dict arrays;
    arrays["range"] = copyToNumpy(whole.channel("range"), whole.model);
    arrays["index"] = copyToNumpy(whole.channel("index"), whole.model);
    arrays["xyz"] = toNumpy(xyz, sizesOf(whole.model));
    arrays["pixel"] = toNumpy(Field::wrap("", whole.pixels, 2), {size_t(whole.pixels.size() / 2)});
    const Counts& counts = whole.counts;
    arrays["_counts_and_pixels"] =
        toNumpy(std::vector{counts.kept, counts.hidden, counts.outside, counts.invalid}, {4, 1})
            .attr("view")("int32");
    return arrays;
}

nb::object channelOf(const RangeImage& image, nb::handle name)
{
    const std::string channel = bytesOf(name);
    return copyToNumpy(
        withoutGil([&] { return image.data().with(partsForChannels({channel})).channel(channel); }),
        image.sensor());
}

nb::object labelPointsOf(const RangeImage& image, nb::handle predictions, const nb::dict& keywords)
{
    VoteOptions options;
    std::optional<LabelMap> map;
    Keywords(keywords).take(options).take("label_map", map).finish();
    checkVote(options, image.sensor());
    const Argument argument{"predictions"};
    const Array classes(predictions, argument);
    classes.requireDevice(std::nullopt, argument);
    const StridedValues values = classes.valuesOfPoints(image.sensor().pixels(), argument);
    std::vector<std::int64_t> labels = withoutGil([&] {
        return image.data().labelPoints(values, {options, map ? &*map : nullptr});
    });
    const size_t points = labels.size();
    return toNumpy(std::move(labels), {points});
}

// It does not own the values.
Field fieldOf(const FloatImage& values)
{
    return {"values",
            Scalar::of<float>(),
            1,
            std::int64_t(values.size()),
            {std::shared_ptr<void>(), const_cast<float*>(values.data())}};
}

Cloud unprojectRanges(const FloatImage& range, const SensorModel& model, const PoseArray& pose)
{
    const std::vector<size_t> sizes = sizesOf(model);
    if (!std::ranges::equal(sizes, std::span(range.shape_ptr(), range.ndim()),
                            [](size_t a, std::int64_t b) { return a == size_t(b); }))
        fail<UsageError>("the ranges must have the sensor's {} rows and {} columns", model.height,
                         model.width);
    const Raster raster = rasterOf(fieldOf(range), {model, posesOf(pose).at(0)});
    return withoutGil([&] { return Cloud(PointCloud::fromTable(pointsOfRanges(raster))); });
}

// Negative ranges are empty pixels.
nb::bytes pictureOf(const FloatImage& range, int width, const nb::dict& keywords)
{
    auto options = optionsOf<ExportOptions>(keywords);
    const Field values = fieldOf(range);
    const std::string png = withoutGil([&] {
        const SharedArray<std::int32_t> occupancy(values.rows);
        std::transform(range.data(), range.data() + values.rows, occupancy.begin(),
                       [](float m) { return m >= 0 ? 0 : -1; });
        return pngBytes({width, int(values.rows / width),
                         colourise(values, occupancy, options.colormap.value_or(Colormap::Turbo),
                                   options.limits, options.labelMap),
                         "{}"});
    });
    return nb::bytes(png.data(), png.size());
}

} // namespace

void bindImages(nb::module_& module)
{
    nb::class_<RangeImage>(module, "Image")
        .def_static("of",
                    [](const Scans& scans, const nb::dict& keywords, const Context& context) {
                        auto options = optionsOf<ImageOptions>(keywords);
                        options.pose = scans.all()[0].pose;
                        return withoutGil([&] { return project(scans.all()[0].cloud(), options, context); });
                    })
        .def("arrays", arraysOf)
        .def("channel", channelOf)
        .def("filled", [](const RangeImage& image) { return withoutGil([&] { return image.filled(); }); })
        .def("label_points", labelPointsOf)
        .def("points", [](const RangeImage& image) { return withoutGil([&] { return image.points(); }); })
        .def("kept", [](const RangeImage& image) { return image.counts().kept; })
        .def("sensor", &RangeImage::sensor)
        .def("pose", [](const RangeImage& image) { return toNumpy(std::optional(image.pose())); })
        .def("rows_reason", [](const RangeImage& image) { return toMessage(image.rowsReason()); })
        .def("notes", [](const RangeImage& image) { return toMessages(image.notes()); })
        .def("write", [](const RangeImage& image, const Path& path, const nb::dict& keywords) {
            const auto options = optionsOf<ExportOptions>(keywords);
            return toMessages(withoutGil([&] { return image.write(path, options); }));
        });

    module.def("unproject_file",
               [](const Path& path) { return withoutGil([&] { return unproject(path); }); });
    module.def("unproject_ranges", unprojectRanges);
    module.def("picture", pictureOf);
}

} // namespace rangeloom::python
