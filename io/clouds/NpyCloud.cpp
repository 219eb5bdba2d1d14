#include "io/clouds/NpyCloud.h"

#include "core/Limits.h"
#include "io/clouds/ColumnNames.h"
#include "io/clouds/Degrees.h"
#include "io/files/Folder.h"
#include "io/images/Npy.h"

#include <fmt/ranges.h>

namespace rangeloom {
namespace {

struct NpyPoints {
    RecordLayout layout;
    std::endian order = std::endian::little;
    bool hasNames = false, isColumnMajor = false;
    std::int64_t gridWidth = 0;
};

Field fieldOfType(std::string name, const std::string& type, NpyPoints& points)
{
    if (type.starts_with("|V"))
        return {"_", Scalar::of<std::uint8_t>(), parseNumber<std::uint16_t>(type.substr(2)).value_or(0)};
    const std::endian order = type.starts_with('>') ? std::endian::big : std::endian::little;
    if (!points.layout.fields.empty() && order != points.order && !type.starts_with('|'))
        fail("its fields differ in byte order");
    const Scalar scalar = NpyHeader{order == std::endian::big ? "<" + type.substr(1) : type}.scalar();
    if (!scalar.exists())
        fail("its values are of type {}; save them as float32 or float64", excerpt(type));
    if (scalar.bytes > 1)
        points.order = order;
    return {std::move(name), scalar};
}

// From a list such as [('x', '<f4'), ('normal', '<f4', (3,))].
void addRecordFields(NpyPoints& points, std::string_view list)
{
    while (list.find('\'') != std::string_view::npos) {
        std::array<std::string_view, 2> nameAndType;
        for (std::string_view& text : nameAndType) {
            takeLine(list, '\'');
            text = takeLine(list, '\'');
        }
        Field field = fieldOfType(printable(nameAndType[0]), std::string(nameAndType[1]), points);
        for (const std::string_view size : words(list.substr(0, list.find(')')), ", (")) {
            const std::int64_t values =
                std::int64_t(field.count) * parseNumber<std::uint16_t>(size).value_or(0);
            if (values < 1 || values > limits::valuesPerPoint)
                fail("its field {} is not a number or a few of them", excerpt(field.name));
            field.count = int(values);
        }
        points.layout.fields.push_back(field);
        points.layout.checkLimits();
    }
}

// The number of columns, which is taken off the shape.
std::int64_t takeColumns(std::vector<std::int64_t>& shape)
{
    constexpr std::int64_t usualColumns = 16; // with more than this, and fewer rows, it is an image
    const std::string text = fmt::format("{}", fmt::join(shape, " x "));
    if (shape.size() == 3 && shape[2] == 4 && (shape[1] == 3 || shape[1] == 4))
        fail("its array is {}, as poses are; a cloud is N x 3 or wider", text);
    if (shape.size() < 2 || shape.size() > 3 || shape.back() < 3 ||
        (shape.back() > usualColumns && (shape.size() == 3 || shape[1] > shape[0])))
        fail("its array is {}, and a cloud is N x 3 or wider{}", shape.empty() ? "one number" : text,
             shape.size() == 2 && shape[0] <= usualColumns && shape[1] > usualColumns ? "; transpose it"
                                                                                      : "");
    const std::int64_t columns = shape.back();
    shape.pop_back();
    if (columns > limits::fields)
        fail("it is past the limit of {} columns", limits::fields);
    return columns;
}

bool isExportedImage(const Path& path)
try {
    return isFile(sidecarOf(path)) &&
           parseImageMetadata(readText(sidecarOf(path), limits::headerBytes)).unitM > 0;
} catch (const DataError&) { // some other .json
    return false;
}

NpyPoints locateNpyPoints(const InputFile& file)
{
    if (isExportedImage(file.path()))
        fail("it is a range image, not a cloud; rangeloom::unproject turns it into one");
    NpyPoints points;
    std::int64_t& offset = points.layout.offset;
    NpyHeader header = readNpyHeader(
        [&](void* to, std::int64_t bytes) { file.read(std::exchange(offset, offset + bytes), to, bytes); });
    points.hasNames = !header.records.empty();
    if (points.hasNames)
        addRecordFields(points, header.records);
    else if (header.type.starts_with("|V"))
        fail("its values are raw bytes; save them as float32 or float64");
    else
        points.layout.fields.assign(takeColumns(header.shape), fieldOfType("", header.type, points));
    if (header.shape.size() > 2 || (header.columnMajor && header.shape.size() == 2))
        fail("its points are not in one row or in rows of C order; save it after reshape or "
             "ascontiguousarray");
    points.layout.rows = 1;
    for (const std::int64_t size : header.shape) {
        if (size < 0 || size > limits::points)
            fail("its shape is past the limit of {} points", countText(limits::points));
        points.layout.rows *= size;
    }
    points.isColumnMajor = header.columnMajor && !points.hasNames;
    if (header.shape.size() == 2 && header.shape[0] > 1 && header.shape[1] > 1)
        points.gridWidth = header.shape[1];
    checkBinaryRecords(file, points.layout);
    return points;
}

} // namespace

void checkNpyCloud(const InputFile& file)
{
    if (const NpyPoints points = locateNpyPoints(file); points.hasNames)
        tableOf(points.layout.fields, 0).coordinates();
}

Table readNpyCloud(const InputFile& file, const ReadOptions&, const Progress& progress)
{
    const NpyPoints points = locateNpyPoints(file);
    const RecordLayout& layout = points.layout;
    Table table;
    if (points.isColumnMajor) {
        table.rows = layout.rows;
        for (const Field& field : layout.fields) {
            const std::int64_t offset =
                layout.offset + std::ssize(table.fields) * layout.rows * field.rowBytes();
            table.fields.push_back(
                readBinaryRecords(file, {{field}, layout.rows, offset}, points.order, progress).fields[0]);
        }
    } else {
        table = readBinaryRecords(file, layout, points.order, progress);
    }
    if (!points.hasNames) {
        for (Field& field : table.fields)
            field.name.clear();
        table.notes = nameUntitledColumns(table.fields);
    }
    refuseDegreesByShape(table);
    table.gridWidth = points.gridWidth;
    table.format = points.hasNames ? "NumPy, records" : "NumPy, " + layout.fields[0].type.name();
    return table;
}

} // namespace rangeloom
