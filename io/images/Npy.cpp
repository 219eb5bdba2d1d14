#include "io/images/Npy.h"

#include "core/Text.h"
#include "io/files/Folder.h"

#include <cstring>

namespace rangeloom {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

// What follows a key of the header's dictionary, between two given characters.
std::string_view entry(std::string_view text, std::string_view key, char open, char close)
{
    const size_t at = text.find(key);
    const size_t begin = at == std::string_view::npos ? at : text.find(open, at + key.size());
    const size_t end = begin == std::string_view::npos ? begin : text.find(close, begin + 1);
    if (end == std::string_view::npos)
        fail("its NumPy header has no {}", key);
    return text.substr(begin + 1, end - begin - 1);
}

Field toRowMajor(const Field& stored, std::int64_t width, std::int64_t height)
{
    Field result = stored.withRows(stored.rows);
    const std::int64_t bytes = stored.type.bytes;
    for (std::int64_t to = 0; to < stored.rows * stored.count; ++to) {
        const std::int64_t pixel = to / stored.count;
        const std::int64_t from = (to % stored.count * width + pixel % width) * height + pixel / width;
        std::memcpy(result.data() + to * bytes, stored.data() + from * bytes, bytes);
    }
    return result;
}

} // namespace

std::string npyHeader(const std::string& type, const std::vector<std::int64_t>& shape)
{
    std::string sizes;
    for (const std::int64_t size : shape)
        sizes += fmt::format("{}, ", size);
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, sizes);
    text.append(63 - (text.size() + 10) % 64, ' ') += '\n'; // the data starts on a multiple of 64
    return std::string(magic) + '\1' + '\0' + char(text.size() & 255) + char(text.size() >> 8) + text;
}

std::string npyHeader(const Field& values, std::vector<std::int64_t> shape)
{
    if (values.count > 1)
        shape.push_back(values.count);
    const Scalar type = values.type;
    return npyHeader(fmt::format("{}{}{}", type.bytes == 1 ? '|' : '<', lowered({&type.kind, 1}), type.bytes),
                     shape);
}

NpyHeader readNpyHeader(const ByteReader& read)
{
    std::array<char, 8> start{};
    read(start.data(), 8);
    if (std::string_view(start.data(), 6) != magic || start[6] < 1 || start[6] > 3)
        fail("it is not a NumPy array");
    std::uint32_t length = 0;
    read(&length, start[6] == 1 ? 2 : 4);
    if (length > limits::headerBytes)
        fail("its NumPy header is past the limit of {}", bytesText(limits::headerBytes));
    std::string text(length, ' ');
    read(text.data(), length);
    NpyHeader result{std::string(entry(text, "'descr'", '\'', '\'')),
                     {},
                     entry(text, "'fortran_order'", ':', ',').find("True") != std::string_view::npos};
    for (const std::string_view size : words(entry(text, "'shape'", '(', ')'), ", "))
        result.shape.push_back(parseNumber<std::int64_t>(size).value_or(-1));
    if (entry(text, "'descr'", ':', '\'').find('[') != std::string_view::npos)
        result.records = text.substr(text.find('['), text.rfind(']') - text.find('['));
    return result;
}

Scalar NpyHeader::scalar() const
{
    if (type == "|b1") // NumPy's bool is a byte of 0 or 1
        return Scalar::of<std::uint8_t>();
    const bool littleEndian = type.size() == 3 && (type[0] == '<' || type[0] == '|');
    return littleEndian ? Scalar{char(type[1] - 'a' + 'A'), type[2] - '0'} : Scalar{'?', 0};
}

NpyHeader NpyHeader::stacked(int layers) const
{
    NpyHeader result = *this;
    if (layers > 1 && shape.size() >= 3 && shape[0] == layers && shape[1] >= 0 &&
        shape[1] <= limits::imageHeight) {
        if (columnMajor)
            fail("its layers are in Fortran's order; save the array again after ascontiguousarray");
        result.shape.erase(result.shape.begin());
        result.shape[0] *= layers;
    }
    return result;
}

bool NpyHeader::isImage() const
{
    return scalar().exists() &&
           (shape.size() == 2 || (shape.size() == 3 && shape[2] >= 1 && shape[2] <= limits::valuesPerPoint));
}

Raster readNpyRaster(const NpyHeader& header, const ByteReader& read, const std::string& name,
                     std::int64_t bytesHeld)
{
    const std::vector<std::int64_t>& shape = header.shape;
    if (!header.scalar().exists())
        fail("its values are of type {}, not little-endian numbers", excerpt(header.type));
    if (!header.isImage())
        fail("its array is not an image");
    checkRasterSize(shape[1], shape[0]);
    const Field layout{name, header.scalar(), shape.size() == 3 ? int(shape[2]) : 1, shape[0] * shape[1]};
    if (layout.bytes() > bytesHeld)
        fail("it is cut short: its array needs {} bytes", layout.bytes());
    const Field values = layout.withRows(layout.rows);
    read(values.data(), values.bytes());
    return {int(shape[1]), int(shape[0]),
            header.columnMajor ? toRowMajor(values, shape[1], shape[0]) : values};
}

ByteReader readerOf(const InputFile& file)
{
    return [&file, offset = std::int64_t(0)](void* to, std::int64_t bytes) mutable {
        file.read(std::exchange(offset, offset + bytes), to, bytes);
    };
}

Raster readNpy(const InputFile& file, int layers)
{
    const ByteReader read = readerOf(file);
    return readNpyRaster(readNpyHeader(read).stacked(layers), read, "values", file.size());
}

ImageMetadata writeNpyImage(OutputFile& file, const HostImage& image, const ExportOptions& options,
                            std::vector<std::string>& notes)
{
    const std::optional<ExportedStack> stack = exportedStack(image, options, notes);
    const Field values = stack ? stack->values : exportedChannel(image, options);
    std::vector<std::int64_t> shape = shapeOf(image.model);
    if (stack && stack->metadata.planes.size() > 1)
        shape.insert(shape.begin(), std::ssize(stack->metadata.planes));
    file.write(npyHeader(values, shape));
    file.write(values.data(), values.bytes());
    return stack ? stack->metadata : metadataOf(image, values);
}

namespace {

// The range, or else the first plane.
Raster readRangePlane(const InputFile& file, const ImageMetadata& metadata)
{
    const ByteReader read = readerOf(file);
    NpyHeader header = readNpyHeader(read);
    if (header.shape.empty() || header.shape[0] != std::ssize(metadata.planes) || header.columnMajor)
        fail("it is not the stack of {} planes that its metadata describes", metadata.planes.size());
    header.shape.erase(header.shape.begin());
    const auto readPlane = [&] {
        return readNpyRaster(header.stacked(metadata.model.layers), read, "values", file.size());
    };
    const size_t place = std::ranges::find(metadata.planes, "range") - metadata.planes.begin();
    for (size_t skipped = 0; skipped < place % metadata.planes.size(); ++skipped)
        readPlane();
    return readPlane();
}

} // namespace

Table readNpyImage(const InputFile& file)
{
    const Path sidecar = sidecarOf(file.path());
    if (!isThere(sidecar))
        fail("its metadata, {}, is missing", sidecar.filename().string());
    const std::string text = readText(sidecar, limits::headerBytes);
    const ImageMetadata metadata = withFile(sidecar, [&] { return parseImageMetadata(text); });
    Raster raster =
        metadata.planes.size() > 1 ? readRangePlane(file, metadata) : readNpy(file, metadata.model.layers);
    raster.metadata = text;
    return pointsOfRanges(raster);
}

} // namespace rangeloom
