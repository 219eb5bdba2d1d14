#include "io/images/Predictions.h"

#include "io/images/Npy.h"
#include "io/images/Png.h"

#include <fmt/ranges.h>

namespace rangeloom {
namespace {

[[noreturn]] void refuseShape(const std::vector<std::int64_t>& shape, const SensorModel& model)
{
    fail("its shape is {}, and the scans' images have {} rows and {} columns; give the very "
         "ImageOptions::sensor and other options that the network's input was made with",
         fmt::join(shape, " x "), model.height, model.width);
}

SharedArray<std::int32_t> classesOf(const Field& values)
{
    SharedArray<std::int32_t> classes(values.rows);
    for (std::int64_t i = 0; i < values.rows; ++i) {
        const double value = values.at(i);
        if (!(std::abs(value) <= INT32_MAX) || value != std::floor(value))
            fail("it holds {:g}, which is no class; save whole numbers, or a plane of scores for each class",
                 value);
        classes[i] = std::int32_t(value);
    }
    return classes;
}

// NumPy's float16, which mixed precision gives, from its bits.
float halfToFloat(std::uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                       : exponent == 0 ? std::ldexp(float(fraction), -24)
                                       : std::ldexp(float(1024 + fraction), exponent - 25);
    return bits >> 15 ? -size : size;
}

Field readValues(NpyHeader header, const ByteReader& read, const InputFile& file)
{
    if (header.type != "<f2")
        return readNpyRaster(header, read, "classes", file.size()).values;
    header.type = "<u2";
    const Field halves = readNpyRaster(header, read, "classes", file.size()).values;
    Field floats = Field::make<float>(halves.name, halves.rows, halves.count);
    std::transform(halves.data<std::uint16_t>(), halves.data<std::uint16_t>() + halves.rows * halves.count,
                   floats.data<float>(), halfToFloat);
    return floats;
}

// A network's input has the shape of its scores, but says what it is.
void refuseStack(const Path& image)
{
    std::vector<std::string> planes;
    try {
        planes = parseImageMetadata(readText(sidecarOf(image), limits::headerBytes)).planes;
    } catch (const DataError&) { // it has no metadata of ours
        return;
    }
    if (!planes.empty())
        fail("it holds the planes {}, as a network's input does, and not classes or scores", joined(planes));
}

// `scoreAt(pixel, class)` is asked class by class.
template <class ScoreAt>
SharedArray<std::int32_t> bestClasses(std::int64_t pixels, std::int64_t count, const ScoreAt& scoreAt)
{
    SharedArray<std::int32_t> classes(pixels, 0);
    std::vector<double> best(pixels, -INFINITY);
    for (int ofClass = 0; ofClass < count; ++ofClass) {
        for (std::int64_t i = 0; i < pixels; ++i) {
            const double score = scoreAt(i, ofClass);
            if (std::isnan(score))
                fail("one of its scores is NaN");
            if (score > best[i])
                best[i] = score, classes[i] = ofClass;
        }
    }
    return classes;
}

} // namespace

SharedArray<std::int32_t> readNpyPredictions(const InputFile& file, const SensorModel& model)
{
    const ByteReader read = readerOf(file);
    NpyHeader header = readNpyHeader(read);
    const std::vector<std::int64_t> shape = header.shape, image{model.height, model.width};
    while (header.shape.size() > 2 && header.shape[0] == 1)
        header.shape.erase(header.shape.begin()); // a batch of one
    const bool hasPlanes = header.shape.size() == 3 && header.shape[0] > 0 &&
                           std::equal(image.begin(), image.end(), &header.shape[1]);
    const bool isImage = NpyHeader{"<f4", header.shape}.isImage();
    if (!hasPlanes && !(isImage && std::equal(image.begin(), image.end(), header.shape.begin())))
        refuseShape(shape, model);
    const std::int64_t count = header.shape.size() == 2 ? 1 : header.shape[hasPlanes ? 0 : 2];
    if (count > 1 && (header.scalar().kind != 'F' || header.columnMajor))
        fail("its {} planes must be scores, of floats in C's order", count);
    if (!hasPlanes) {
        const Field values = readValues(header, read, file);
        return count == 1 ? classesOf(values)
                          : bestClasses(values.rows, count, [&](auto i, int c) { return values.at(i, c); });
    }
    header.shape = image;
    Field plane;
    return bestClasses(model.pixels(), count, [&](std::int64_t i, int) {
        if (i == 0)
            plane = readValues(header, read, file);
        return plane.at(i);
    });
}

bool isPredictionFile(const Path& path)
{
    return extensionOf(path) == ".npy" || extensionOf(path) == ".png";
}

SharedArray<std::int32_t> readPredictions(const Path& path, const SensorModel& model)
{
    return withFile(path, [&] {
        const InputFile file(path);
        if (extensionOf(path) == ".npy") {
            refuseStack(path);
            return readNpyPredictions(file, model);
        }
        const Raster raster = readPng(file, PngContent::Classes);
        if (raster.height != model.height || raster.width != model.width)
            refuseShape({raster.height, raster.width}, model);
        return classesOf(raster.values);
    });
}

} // namespace rangeloom
