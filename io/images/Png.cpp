#include "io/images/Png.h"

#include "core/Colours.h"

#include <png.h>

#include <cstring>

namespace rangeloom {
namespace {

constexpr std::string_view textKey = "rangeloom";

// libpng reports an error by longjmp, which must not pass a destructor. So each run of its calls
// goes through `guarded`, with everything that needs destroying declared outside.
class PngCalls {
public:
    enum Direction { Reading, Writing };

    explicit PngCalls(Direction direction) : m_writing(direction == Writing)
    {
        const auto onError = [](png_structp failed, png_const_charp message) {
            *static_cast<std::string*>(png_get_error_ptr(failed)) = message;
            png_longjmp(failed, 1);
        };
        png = (m_writing ? png_create_write_struct : png_create_read_struct)(
            PNG_LIBPNG_VER_STRING, &m_message, onError, [](png_structp, png_const_charp) {});
        info = png_create_info_struct(png);
        if (!info)
            throw std::bad_alloc();
    }
    ~PngCalls()
    {
        m_writing ? png_destroy_write_struct(&png, &info) : png_destroy_read_struct(&png, &info, nullptr);
    }
    PngCalls(const PngCalls&) = delete;
    PngCalls& operator=(const PngCalls&) = delete;

    template <class Calls>
    void guarded(const Calls& calls)
    {
        if (setjmp(png_jmpbuf(png)))
            fail("PNG error: {}", m_message);
        calls();
    }

    png_structp png;
    png_infop info;

private:
    bool m_writing;
    std::string m_message;
};

constexpr double finestUnitM = 1.0 / 256; // KITTI's depth images have this unit too

// Unless it is given, the unit doubles until the farthest range fits.
double unitFor(const SharedArray<float>& range, std::optional<double> givenM)
{
    constexpr double mostSteps = 65535;
    const double farthestM = *std::max_element(range.begin(), range.end());
    if (givenM && farthestM / *givenM > mostSteps)
        fail("in steps of {:g} m a 16-bit PNG reaches {:g} m, and the farthest point is at {:g} m; choose a "
             "larger "
             "ExportOptions::unitM, or leave such points out with ImageOptions::maxRangeM",
             *givenM, mostSteps * *givenM, farthestM);
    double unitM = givenM.value_or(finestUnitM);
    while (farthestM / unitM > mostSteps)
        unitM *= 2;
    return unitM;
}

// 0 is an empty pixel.
Field quantise(const SharedArray<float>& range, double unitM)
{
    const SharedArray<std::uint16_t> steps(range.size());
    for (std::int64_t i = 0; i < range.size(); ++i)
        steps[i] = range[i] < 0 ? 0 : std::uint16_t(std::max(1.0, range[i] / unitM + 0.5));
    return Field::wrap("range", steps);
}

std::vector<png_bytep> rowsOf(const Raster& raster)
{
    std::vector<png_bytep> rows(raster.height);
    for (std::int64_t row = 0; row < raster.height; ++row)
        rows[row] = raster.values.data<png_byte>() + row * raster.width * raster.values.rowBytes();
    return rows;
}

} // namespace

std::string pngBytes(const Raster& raster)
{
    PngCalls session(PngCalls::Writing);
    std::vector<png_bytep> rows = rowsOf(raster);
    std::string bytes, key(textKey), metadata = raster.metadata;
    const auto append = [](png_structp png, png_bytep data, size_t size) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), size);
    };
    png_text text{};
    text.compression = PNG_TEXT_COMPRESSION_NONE;
    text.key = key.data();
    text.text = metadata.data();
    session.guarded([&] {
        png_set_write_fn(session.png, &bytes, append, [](png_structp) {});
        png_set_IHDR(session.png, session.info, raster.width, raster.height, 8 * raster.values.type.bytes,
                     raster.values.count == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
                     PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        png_set_compression_level(session.png, 3);
        png_set_text(session.png, session.info, &text, 1);
        png_set_rows(session.png, session.info, rows.data());
        png_write_png(session.png, session.info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    });
    return bytes;
}

Raster readPng(const InputFile& file, PngContent content)
{
    if (file.size() > 4 * limits::imagePixels)
        fail("it is larger than any image within the limits");
    const std::string bytes = file.text(0, file.size());
    std::string_view rest = bytes;
    const auto take = [](png_structp png, png_bytep to, size_t size) {
        auto& from = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (size > from.size())
            png_error(png, "the file is cut short");
        std::memcpy(to, from.data(), size);
        from.remove_prefix(size);
    };
    PngCalls session(PngCalls::Reading);
    session.guarded([&] {
        png_set_read_fn(session.png, &rest, take);
        png_set_chunk_malloc_max(session.png, limits::headerBytes);
        png_set_chunk_cache_max(session.png, 32);
        png_read_info(session.png, session.info);
    });
    const int colours = png_get_color_type(session.png, session.info),
              bits = png_get_bit_depth(session.png, session.info);
    if (content == PngContent::Ranges && (colours != PNG_COLOR_TYPE_GRAY || bits != 16))
        fail("it is a picture, not a 16-bit range image");
    if (colours != PNG_COLOR_TYPE_GRAY && colours != PNG_COLOR_TYPE_PALETTE)
        fail("it is a picture in colours; classes need a grey PNG, or one with a palette");
    Raster raster{int(png_get_image_width(session.png, session.info)),
                  int(png_get_image_height(session.png, session.info))};
    checkRasterSize(raster.width, raster.height);
    const std::int64_t pixels = std::int64_t(raster.width) * raster.height;
    checkUnpackedSize(bits * pixels / 8, file.size());
    raster.values = Field{"values", {'U', bits == 16 ? 2 : 1}}.withRows(pixels);
    std::vector<png_bytep> rows = rowsOf(raster);
    session.guarded([&] {
        png_set_swap(session.png);
        png_set_packing(session.png); // a byte for each pixel of fewer bits, with its value unchanged
        png_read_image(session.png, rows.data());
        png_read_end(session.png, session.info);
    });
    png_textp texts = nullptr;
    for (int i = png_get_text(session.png, session.info, &texts, nullptr); i-- > 0;) {
        if (texts[i].key == textKey)
            raster.metadata = texts[i].text;
    }
    return raster;
}

ImageMetadata writePngImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                            std::vector<std::string>& notes)
{
    const std::vector<std::string> channels = channelsNamed(options.channel, image.points.fields);
    if (channels.size() > 1)
        fail<UsageError>("a picture shows one channel; several are stacked in a {}",
                         extensionsHolding(ImageFormat::OneChannel));
    Field values = image.channel(channels[0]);
    ImageMetadata metadata = metadataOf(image, values);
    if (options.colormap) {
        std::optional<ColourLimits> limits = options.limits;
        values = colourise(values, image.occupancy(), *options.colormap, limits, options.labelMap);
        metadata.colormap = options.colormap;
        metadata.limits = limits.value();
    } else {
        metadata.unitM = unitFor(image.range, options.unitM);
        values = quantise(image.range, metadata.unitM);
        if (!options.unitM && metadata.unitM > finestUnitM)
            notes.push_back(fmt::format(
                "ranges beyond 256 m need a PNG unit of {:g} m in place of 1/256 m; the file records it",
                metadata.unitM));
    }
    file.write(pngBytes(rasterOf(values, metadata)));
    return metadata;
}

Table readPngImage(const InputFile& file)
{
    return pointsOfRanges(readPng(file));
}

} // namespace rangeloom
