#include "io/Npy.h"

#include "core/Text.h"

#include <zip.h>

#include <cstring>
#include <functional>

namespace rl {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

using Reader = std::function<void(void* to, std::int64_t bytes)>; // takes the next bytes, or throws
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

std::string header(const std::string& type, const std::vector<std::int64_t>& shape)
{
    std::string sizes;
    for (const std::int64_t size : shape)
        sizes += fmt::format("{}, ", size);
    std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, sizes);
    text.append(63 - (text.size() + 10) % 64, ' ') += '\n'; // the data starts on a multiple of 64
    return std::string(magic) + '\1' + '\0' + char(text.size() & 255) + char(text.size() >> 8) + text;
}

std::string header(const NamedArray& array)
{
    const Scalar type = array.values.type;
    std::vector<std::int64_t> shape = array.shape;
    if (array.values.count > 1)
        shape.push_back(array.values.count);
    return header(fmt::format("{}{}{}", type.bytes == 1 ? '|' : '<', lowered({&type.kind, 1}), type.bytes),
                  shape);
}

struct Description {
    std::string type;
    std::vector<std::int64_t> shape;
    bool columnMajor;
};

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

Description readHeader(const Reader& read)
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
    Description result{std::string(entry(text, "'descr'", '\'', '\'')),
                       {},
                       entry(text, "'fortran_order'", ':', ',').find("True") != std::string_view::npos};
    for (const std::string_view size : words(entry(text, "'shape'", '(', ')'), ", "))
        result.shape.push_back(parseNumber<std::int64_t>(size).value_or(-1));
    return result;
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

Raster readRaster(const Reader& read, const std::string& name, std::int64_t bytesHeld)
{
    const auto [type, shape, columnMajor] = readHeader(read);
    const bool littleEndian = type.size() == 3 && (type[0] == '<' || type[0] == '|');
    const Scalar scalar = littleEndian ? Scalar{char(type[1] - 'a' + 'A'), type[2] - '0'} : Scalar{'?', 0};
    if (!scalar.exists())
        fail("its values are of type {}, not little-endian numbers", excerpt(type));
    const std::int64_t count = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || count < 1 || count > limits::valuesPerPoint)
        fail("its array is not an image");
    checkRasterSize(shape[1], shape[0]);
    const Field layout{name, scalar, int(count), shape[0] * shape[1]};
    if (layout.bytes() > bytesHeld)
        fail("it is cut short: its array needs {} bytes", layout.bytes());
    const Field values = layout.withRows(layout.rows);
    read(values.data(), values.bytes());
    return {int(shape[1]), int(shape[0]), columnMajor ? toRowMajor(values, shape[1], shape[0]) : values};
}

std::string readString(const Reader& read)
{
    const std::string type = readHeader(read).type;
    const auto length = type.starts_with("|S") ? parseNumber<std::uint32_t>(type.substr(2)) : std::nullopt;
    if (!length || *length > limits::headerBytes)
        fail("its array 'meta' is not one string");
    std::string text(*length, ' ');
    read(text.data(), *length);
    return text;
}

Archive openArchive(const Path& path, int flags)
{
    int code = 0;
    Archive archive(zip_open(path.c_str(), flags, &code), zip_discard);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        throw Error(cause);
    }
    return archive;
}

// Neither piece is copied: both must last until the archive is closed.
void addMember(zip_t* archive, const std::string& name, std::string_view head, std::string_view data)
{
    const auto fragment = [](std::string_view bytes) {
        return zip_buffer_fragment_t{reinterpret_cast<zip_uint8_t*>(const_cast<char*>(bytes.data())),
                                     bytes.size()};
    };
    const std::array fragments{fragment(head), fragment(data)};
    zip_source_t* source = zip_source_buffer_fragment(archive, fragments.data(), data.empty() ? 1 : 2, 0);
    const zip_int64_t index =
        source ? zip_file_add(archive, (name + ".npy").c_str(), source, ZIP_FL_ENC_GUESS) : -1;
    if (index < 0)
        zip_source_free(source);
    constexpr zip_uint16_t firstDay = 1 << 5 | 1; // a fixed date, so that equal images give equal bytes
    if (index < 0 || zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(archive, index, 0, firstDay, 0) != 0)
        fail("cannot write: {}", zip_strerror(archive));
}

} // namespace

void writeNpy(OutputFile& file, const Raster& raster)
{
    file.write(header({raster.values, {raster.height, raster.width}}));
    file.write(raster.values.data(), raster.values.bytes());
}

Raster readNpy(const InputFile& file)
{
    std::int64_t offset = 0;
    const Reader read = [&](void* to, std::int64_t bytes) {
        file.read(std::exchange(offset, offset + bytes), to, bytes);
    };
    return readRaster(read, "values", file.size());
}

void writeNpz(OutputFile& file, const std::vector<NamedArray>& arrays, const std::string& metadata)
{
    std::vector<std::string> headers;
    headers.reserve(arrays.size() + 1);
    Archive archive = openArchive(file.temporaryPath(), ZIP_TRUNCATE | ZIP_CREATE);
    for (const NamedArray& array : arrays) {
        const std::string_view data(array.values.data<char>(), array.values.bytes());
        addMember(archive.get(), array.values.name, headers.emplace_back(header(array)), data);
    }
    addMember(archive.get(), "meta", headers.emplace_back(header(fmt::format("|S{}", metadata.size()), {})),
              metadata);
    if (zip_close(archive.get()) != 0)
        fail("cannot write: {}", zip_strerror(archive.get()));
    std::ignore = archive.release(); // closing freed it
}

NpzImages readNpz(const InputFile& file)
{
    const Archive archive = openArchive(file.path(), ZIP_RDONLY);
    const zip_int64_t members = zip_get_num_entries(archive.get(), 0);
    if (members > 2 * zip_int64_t(limits::fields))
        fail("it is past the limit of {} fields", limits::fields);
    NpzImages result;
    std::int64_t unpacked = 0;
    for (zip_int64_t i = 0; i < members; ++i) {
        zip_stat_t status;
        const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(zip_fopen_index(archive.get(), i, 0),
                                                                        zip_fclose);
        if (!member || zip_stat_index(archive.get(), i, 0, &status) != 0)
            throw Error(zip_strerror(archive.get()));
        checkUnpackedSize(std::int64_t(status.size), file.size());
        checkUnpackedSize(unpacked += std::int64_t(status.size), file.size());
        const Reader read = [&](void* to, std::int64_t bytes) {
            if (zip_fread(member.get(), to, bytes) != bytes)
                fail("its member {} is damaged", excerpt(status.name));
        };
        const std::string name = Path(status.name).stem();
        if (name == "pixel" || name == "pose")
            continue;
        if (name == "meta")
            result.metadata = readString(read);
        else
            result.rasters.push_back(readRaster(read, name, std::int64_t(status.size)));
        if (char extra = 0; zip_fread(member.get(), &extra, 1) != 0) // reaching the end verifies the checksum
            fail("its member {} is damaged", excerpt(status.name));
    }
    return result;
}

} // namespace rl
