#include "io/clouds/Pcd.h"

#include "core/Parallel.h"
#include "core/UsualFields.h"
#include "io/clouds/HeaderLines.h"

#include <lzf.h>

#include <cstring>

namespace rangeloom {
namespace {

constexpr std::string_view metadataPrefix = "# rangeloom ";

struct PcdHeader {
    RecordLayout layout;
    std::string encoding;
    Table table; // all but the fields
};

// The header's lists and counts, as they were given.
struct Entries {
    std::vector<std::string> names, types;
    std::vector<std::int64_t> sizes, counts;
    std::optional<std::int64_t> width, height, points;
};

std::optional<Pose> parseViewpoint(const std::vector<std::string_view>& values, std::int64_t line)
{
    std::array<double, 7> v{};
    for (size_t i = 0; i < v.size(); ++i) {
        const auto value = values.size() == v.size() ? parseNumber<double>(values[i]) : std::nullopt;
        if (!value)
            fail("line {}: VIEWPOINT takes seven numbers: tx ty tz qw qx qy qz", line);
        v[i] = *value;
    }
    if (v[3] == 0 && v[4] == 0 && v[5] == 0 && v[6] == 0) // some writers leave the rotation unset
        v[3] = 1;
    try {
        const Pose pose = Pose::fromQuaternion({v[0], v[1], v[2]}, v[3], v[4], v[5], v[6]);
        return pose == Pose() ? std::nullopt : std::optional(pose);
    } catch (const DataError& error) {
        fail("line {}: in VIEWPOINT, {}", line, error.what());
    }
}

std::vector<Field> fieldsOf(const Entries& entries)
{
    const size_t count = entries.names.size();
    for (const auto& [keyword, given] :
         {std::pair("SIZE", entries.sizes.size()), std::pair("TYPE", entries.types.size()),
          std::pair("COUNT", entries.counts.size())}) {
        if (given != 0 && given != count)
            fail("its header has {} FIELDS but {} values of {}", count, given, keyword);
    }
    std::vector<Field> fields;
    for (size_t i = 0; i < count; ++i) {
        const std::string type = entries.types.empty() ? "f" : lowered(entries.types[i]);
        const std::int64_t size = entries.sizes.empty() ? 4 : entries.sizes[i];
        const std::int64_t values = entries.counts.empty() ? 1 : entries.counts[i];
        const Scalar scalar{type == "f"   ? 'F'
                            : type == "i" ? 'I'
                            : type == "u" ? 'U'
                                          : '?',
                            int(std::min<std::int64_t>(size, 16))};
        if (!scalar.exists())
            fail("its field {} has TYPE {} and SIZE {}, which is no PCD type", excerpt(entries.names[i]),
                 excerpt(type), size);
        fields.push_back(
            {entries.names[i], scalar, int(std::min<std::int64_t>(values, limits::valuesPerPoint + 1))});
    }
    return fields;
}

std::int64_t pointsOf(const Entries& entries)
{
    const double grid = double(entries.width.value_or(0)) * double(entries.height.value_or(1));
    if (!entries.points && !entries.width)
        fail("its header has neither POINTS nor WIDTH");
    if (entries.points && grid != 0 && grid != double(*entries.points) && *entries.points <= limits::points)
        fail("its header has POINTS {}, but WIDTH times HEIGHT is {:.0f}", *entries.points, grid);
    return entries.points.value_or(std::int64_t(std::min(grid, 1e18)));
}

void readEncoding(PcdHeader& header, const std::vector<std::string_view>& values, std::int64_t line)
{
    header.encoding = values.empty() ? "" : lowered(values[0]);
    if (header.encoding.starts_with("ascii") && (header.encoding != "ascii" || values.size() > 1)) {
        header.table.notes.push_back(
            fmt::format("line {}: the text after DATA ascii is ignored, as PCL ignores it", line));
        header.encoding = "ascii";
    }
    if (header.encoding != "ascii" && header.encoding != "binary" && header.encoding != "binary_compressed")
        fail("line {}: DATA is {}, not ascii, binary or binary_compressed", line, excerpt(header.encoding));
}

PcdHeader parsePcdHeader(const InputFile& file)
{
    PcdHeader header;
    Entries entries;
    HeaderLines lines(file);
    while (header.encoding.empty()) {
        std::vector<std::string_view> values = lines.next("DATA");
        const std::string keyword = lowered(values[0]);
        values.erase(values.begin());
        const auto counts = [&] {
            std::vector<std::int64_t> all;
            all.reserve(values.size());
            for (const std::string_view value : values)
                all.push_back(lines.count(value));
            return all;
        };
        const auto count = [&] { return lines.count(values.size() == 1 ? values[0] : lines.line()); };
        if (lines.line().starts_with(metadataPrefix))
            header.table.metadata = lines.line().substr(metadataPrefix.size());
        else if (keyword == "fields" || keyword == "columns")
            entries.names.assign(values.begin(), values.end());
        else if (keyword == "type")
            entries.types.assign(values.begin(), values.end());
        else if (keyword == "size")
            entries.sizes = counts();
        else if (keyword == "count")
            entries.counts = counts();
        else if (keyword == "width")
            entries.width = count();
        else if (keyword == "height")
            entries.height = count();
        else if (keyword == "points")
            entries.points = count();
        else if (keyword == "viewpoint")
            header.table.viewpoint = parseViewpoint(values, lines.number());
        else if (keyword == "data")
            readEncoding(header, values, lines.number());
        else if (keyword != "version" && keyword[0] != '#')
            fail("line {}: {} is no keyword of a PCD header", lines.number(), excerpt(keyword));
    }
    header.layout = {fieldsOf(entries), pointsOf(entries), lines.offset(), lines.number() + 1};
    header.layout.checkLimits();
    header.table.rows = header.layout.rows;
    if (const std::int64_t width = entries.width.value_or(0);
        width > 1 && width < header.layout.rows && header.layout.rows % width == 0)
        header.table.gridWidth = width;
    header.table.format = "PCD, " + header.encoding;
    return header;
}

// Two sizes, then one LZF stream that holds the fields one after another.
Table readCompressed(const InputFile& file, RecordLayout layout, const Progress& progress)
{
    if (layout.rows == 0)
        return tableOf(layout.allocate(), 0);
    std::array<std::uint32_t, 2> sizes{};
    file.read(layout.offset, sizes.data(), sizeof(sizes));
    const std::int64_t packed = sizes[0], unpacked = sizes[1];
    if (unpacked != layout.rows * layout.rowBytes()) // PCL leaves the padding out
        std::erase_if(layout.fields, isPadding);
    if (unpacked != layout.rows * layout.rowBytes() || unpacked == 0)
        fail("its data unpacks to {} bytes, but its points need {}", unpacked,
             layout.rows * layout.rowBytes());
    if (packed > file.size() - layout.offset - 8)
        fail("it is cut short: {} compressed bytes are promised", packed);
    constexpr std::int64_t bestRatio = 88; // three bytes of LZF stand for at most 264
    if (unpacked > packed * bestRatio)
        fail("{} compressed bytes cannot unpack to {}", packed, unpacked);

    const SharedArray<std::byte> data(unpacked);
    {
        // liblzf reads one byte ahead before it checks for the end of its input.
        const SharedArray<std::byte> stream(packed + 2);
        std::fill(stream.begin() + packed, stream.end(), std::byte(0));
        parallelChunks(packed, 1 << 21, [&](std::int64_t begin, std::int64_t end) {
            file.read(layout.offset + 8 + begin, stream.data() + begin, end - begin);
        });
        progress.step("Unpacking", 1, 4);
        if (lzf_decompress(stream.data(), sizes[0], data.data(), sizes[1]) != sizes[1])
            fail("its compressed data is damaged");
    }
    progress.step("Unpacking", 3, 4);
    std::vector<Field> fields = layout.allocate();
    const std::byte* from = data.data();
    for (const Field& field : fields) {
        if (!isPadding(field))
            parallelCopy(field.data(), from, field.bytes());
        from += layout.rows * field.rowBytes();
    }
    return tableOf(std::move(fields), layout.rows);
}

} // namespace

Table readPcd(const InputFile& file, const ReadOptions&, const Progress& progress)
{
    PcdHeader header = parsePcdHeader(file);
    const RecordLayout& layout = header.layout;
    const Table records =
        header.encoding == "ascii"    ? readTextRecords(file, layout, AfterRows::Nothing, progress)
        : header.encoding == "binary" ? readBinaryRecords(file, layout, std::endian::little, progress)
                                      : readCompressed(file, layout, progress);
    header.table.fields = records.fields;
    header.table.preciseCoordinates = records.preciseCoordinates;
    return header.table;
}

std::optional<BinaryPoints> locatePcd(const InputFile& file, const ReadOptions&)
{
    const PcdHeader header = parsePcdHeader(file);
    if (header.encoding != "binary")
        return std::nullopt;
    return BinaryPoints{header.layout, std::endian::little, header.table};
}

std::optional<Pose> readPcdViewpoint(const InputFile& file)
{
    return parsePcdHeader(file).table.viewpoint;
}

std::string pcdHeader(const Table& shape, std::int64_t width, std::int64_t height)
{
    std::string names, sizes, types, counts;
    for (const Field& field : withOneWordNames(shape.fields)) {
        names += " " + field.name;
        sizes += fmt::format(" {}", field.type.bytes);
        types += fmt::format(" {}", field.type.kind);
        counts += fmt::format(" {}", field.count);
    }
    const Pose pose = shape.viewpoint.value_or(Pose());
    const auto turn = pose.quaternionWxyz();
    return fmt::format(
        "# .PCD v0.7 - Point Cloud Data file format\n{}VERSION 0.7\nFIELDS{}\nSIZE{}\nTYPE{}\nCOUNT{}\n"
        "WIDTH {}\nHEIGHT {}\nVIEWPOINT {} {} {} {} {} {} {}\nPOINTS {}\nDATA binary\n",
        shape.metadata.empty() ? "" : fmt::format("{}{}\n", metadataPrefix, shape.metadata), names, sizes,
        types, counts, width, height, pose.position.x, pose.position.y, pose.position.z, turn[0], turn[1],
        turn[2], turn[3], width * height);
}

} // namespace rangeloom
