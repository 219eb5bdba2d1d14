#include "io/images/Tiff.h"

#include <tiffio.h>

#include <cmath>
#include <cstring>

namespace rangeloom {
namespace {

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

Tiff openTiff(const Path& path, const char* mode)
{
    [[maybe_unused]] static const bool silenced =
        (TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr), true);
    return {TIFFOpen(path.c_str(), mode), TIFFClose};
}

Field asFloats(const Field& values)
{
    Field narrow = values.converted(Scalar::of<float>());
    for (std::int64_t i = 0; i < values.rows && values.type != narrow.type; ++i) {
        for (int part = 0; part < values.count; ++part) {
            if (narrow.at(i, part) != values.at(i, part) && !std::isnan(values.at(i, part)))
                return values.converted(Scalar::of<double>());
        }
    }
    return narrow;
}

// A TIFF keeps the samples of a pixel together.
Field interleaved(const Field& planes, int count)
{
    Field pixels = Field::make<float>(planes.name, planes.rows / count, count);
    for (std::int64_t i = 0; i < planes.rows; ++i)
        pixels.data<float>()[i] = planes.data<float>()[i % count * pixels.rows + i / count];
    return pixels;
}

template <class T>
T tag(const Tiff& tiff, std::uint32_t id)
{
    T value{};
    TIFFGetFieldDefaulted(tiff.get(), id, &value);
    return value;
}

void writeTiff(OutputFile& file, const Raster& raster)
{
    const Field values = asFloats(raster.values);
    const Tiff tiff = openTiff(file.temporaryPath(), values.bytes() > 0xF000'0000 ? "w8" : "w");
    const auto check = [](bool done) {
        if (!done)
            fail("cannot write: {}", std::generic_category().message(errno));
    };
    check(tiff != nullptr);
    const auto set = [&](std::uint32_t id, auto... value) {
        check(TIFFSetField(tiff.get(), id, value...) == 1);
    };
    set(TIFFTAG_IMAGEWIDTH, raster.width);
    set(TIFFTAG_IMAGELENGTH, raster.height);
    set(TIFFTAG_SAMPLESPERPIXEL, values.count);
    set(TIFFTAG_BITSPERSAMPLE, 8 * values.type.bytes);
    set(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    set(TIFFTAG_PHOTOMETRIC, values.count == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    const std::vector<std::uint16_t> extras(values.count == 3 ? 0 : values.count - 1,
                                            EXTRASAMPLE_UNSPECIFIED);
    if (!extras.empty())
        set(TIFFTAG_EXTRASAMPLES, int(extras.size()), extras.data());
    set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    set(TIFFTAG_XRESOLUTION, 1.0);
    set(TIFFTAG_YRESOLUTION, 1.0);
    set(TIFFTAG_ROWSPERSTRIP, TIFFDefaultStripSize(tiff.get(), 0));
    set(TIFFTAG_IMAGEDESCRIPTION, raster.metadata.c_str());
    for (std::int64_t row = 0; row < raster.height; ++row)
        check(TIFFWriteScanline(tiff.get(), values.data() + row * raster.width * values.rowBytes(), row, 0) ==
              1);
    check(TIFFFlush(tiff.get()) == 1);
}

Raster readTiff(const InputFile& file)
{
    const Tiff tiff = openTiff(file.path(), "rm"); // m: not mapped
    if (!tiff)
        fail("it is not a TIFF image");
    if (tag<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_IEEEFP ||
        tag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE) != 32 ||
        tag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) != 1 || TIFFIsTiled(tiff.get()))
        fail("it is not a range image of float32 strips");
    const std::int64_t width = tag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                       height = tag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
    checkRasterSize(width, height);
    checkUnpackedSize(4 * width * height, file.size());
    const char* description = tag<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION);
    Raster raster{int(width), int(height), Field::make<float>("values", width * height),
                  description ? description : ""};
    for (std::int64_t row = 0; row < height; ++row) {
        if (TIFFScanlineSize(tiff.get()) != 4 * width ||
            TIFFReadScanline(tiff.get(), raster.values.data<float>() + row * width, row, 0) != 1)
            fail("it is damaged at row {}", row);
    }
    return raster;
}

} // namespace

ImageMetadata writeTiffImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                             std::vector<std::string>& notes)
{
    const std::optional<ExportedStack> stack = exportedStack(image, options, notes);
    const Field values = stack ? interleaved(stack->values, int(stack->metadata.planes.size()))
                               : exportedChannel(image, options);
    ImageMetadata metadata = stack ? stack->metadata : metadataOf(image, values);
    writeTiff(file, rasterOf(values, metadata));
    return metadata;
}

Table readTiffImage(const InputFile& file)
{
    return pointsOfRanges(readTiff(file));
}

} // namespace rangeloom
