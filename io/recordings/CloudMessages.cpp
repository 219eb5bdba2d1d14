#include "io/recordings/CloudMessages.h"

#include "core/Limits.h"
#include "io/clouds/Records.h"

namespace rangeloom {
namespace {

// A value is at `row * rowStep + column * pointStep + offset`.
struct PackedPoints {
    RecordLayout layout = {};
    std::vector<std::int64_t> offsets = {}; // of each field
    std::int64_t width = 0, height = 1, pointStep = 0, rowStep = 0;
    std::endian order = std::endian::little;
    std::string_view data = {};
};

Table splitPoints(const PackedPoints& points)
{
    constexpr std::int64_t batchBytes = 1
                                        << 15; // stays in the nearest cache while each field is taken from it
    const std::vector<Field> fields = points.layout.allocate();
    const std::int64_t batch = batchBytes / std::max<std::int64_t>(1, points.pointStep) + 1;
    const bool isOneRun = points.rowStep == points.width * points.pointStep;
    const std::int64_t run = isOneRun ? points.layout.rows : points.width;
    for (std::int64_t first = 0; first < points.layout.rows; first += run) {
        for (std::int64_t at = 0; at < run; at += batch) {
            const char* from = &points.data[first / run * points.rowStep + at * points.pointStep];
            for (size_t i = 0; i < fields.size(); ++i) {
                if (fields[i].storage)
                    takeColumn(fields[i], first + at, std::min(batch, run - at), from + points.offsets[i],
                               points.pointStep, points.order);
            }
        }
    }
    Table table = tableOf(fields, points.layout.rows);
    table.gridWidth = points.width > 1 && points.height > 1 ? points.width : 0;
    return table;
}

void takePointFields(MessageCursor& cursor, PackedPoints& points)
{
    // By PointField's numbers, from 1. The last is a bool.
    constexpr std::array<Scalar, 11> types{{{'I', 1},
                                            {'U', 1},
                                            {'I', 2},
                                            {'U', 2},
                                            {'I', 4},
                                            {'U', 4},
                                            {'F', 4},
                                            {'F', 8},
                                            {'I', 8},
                                            {'U', 8},
                                            {'U', 1}}};
    const auto count = cursor.number<std::uint32_t>();
    if (count > limits::fields)
        fail("it claims {} fields, past the limit of {}", count, limits::fields);
    for (std::uint32_t i = 0; i < count; ++i) {
        const std::string name = cursor.name();
        const std::int64_t offset = cursor.number<std::uint32_t>();
        const size_t type = cursor.number<std::uint8_t>();
        const auto values = cursor.number<std::uint32_t>();
        if (name.empty() || name == "_") // padding
            continue;
        if (type < 1 || type > types.size() || values > limits::valuesPerPoint)
            fail("its field {} has {} of the type {}, which no cloud has", excerpt(name),
                 counted(values, "value"), type);
        points.layout.fields.push_back(
            {name, types[type - 1], std::max(1, int(values))}); // some leave the count at 0
        points.offsets.push_back(offset);
    }
}

void checkPlaces(const PackedPoints& points)
{
    constexpr int mostAliases = 4; // fields may overlap, as rgb and its bytes do
    const std::vector<Field>& fields = points.layout.fields;
    for (size_t i = 0; i < fields.size(); ++i) {
        if (points.offsets[i] + fields[i].rowBytes() > points.pointStep)
            fail("its field {} lies beyond the {} bytes of a point", excerpt(fields[i].name),
                 points.pointStep);
    }
    if (points.layout.rowBytes() > mostAliases * points.pointStep)
        fail("its fields overlap: they take {} bytes, and a point has {}", points.layout.rowBytes(),
             points.pointStep);
    const std::int64_t rowBytes = points.width * points.pointStep, size = std::ssize(points.data);
    if (points.rowStep < rowBytes || rowBytes > size ||
        (points.height - 1) * points.rowStep > size - rowBytes)
        fail("it claims {} by {} points of {} bytes, in rows of {}, and has {} bytes", points.height,
             points.width, points.pointStep, points.rowStep, size);
}

Table takePointCloud2(MessageCursor& cursor)
{
    PackedPoints points;
    points.height = cursor.number<std::uint32_t>();
    points.width = cursor.number<std::uint32_t>();
    takePointFields(cursor, points);
    points.order = cursor.number<std::uint8_t>() ? std::endian::big : std::endian::little;
    points.pointStep = cursor.number<std::uint32_t>();
    points.rowStep = cursor.number<std::uint32_t>();
    points.data = cursor.take(cursor.number<std::uint32_t>());
    if (points.width == 0 || points.height == 0) {
        if (!points.data.empty())
            fail("it claims {} by {} points, and has {} bytes of them", points.height, points.width,
                 points.data.size());
        if (points.layout.fields.empty())
            points.layout.fields = {{"x"}, {"y"}, {"z"}};
        points.layout.checkLimits();
        return tableOf(points.layout.allocate(), 0);
    }
    if (points.width > limits::points / points.height)
        fail("it claims {} by {} points, past the limit of {}", points.height, points.width,
             countText(limits::points));
    points.layout.rows = points.width * points.height;
    points.layout.checkLimits();
    // Publishers often leave the row's step unset, or stale. Data with no room for padding has none.
    if (points.height == 1 || points.layout.rows * points.pointStep == std::ssize(points.data))
        points.rowStep = points.width * points.pointStep;
    checkPlaces(points);
    return splitPoints(points);
}

Table takeLivoxCloud(MessageCursor& cursor)
{
    constexpr std::int64_t pointBytes = 19;
    constexpr Scalar byte = Scalar::of<std::uint8_t>();
    cursor.number<std::uint64_t>(); // the time of the first point, which is also the header's stamp
    cursor.number<std::uint32_t>(); // the number of points, which comes again with them
    cursor.take(4);                 // the LiDAR's number, and spare bytes
    const std::int64_t count = cursor.number<std::uint32_t>(), step = pointBytes + cursor.isCdr();
    return splitPoints({{{{"x"},
                          {"y"},
                          {"z"},
                          {"reflectivity", byte},
                          {"tag", byte},
                          {"line", byte},
                          {"offset_time", Scalar::of<std::uint32_t>()}},
                         count},
                        {4, 8, 12, 16, 17, 18, 0},
                        count,
                        1,
                        step,
                        count * step,
                        cursor.order(),
                        cursor.take(count == 0 ? 0 : (count - 1) * step + pointBytes)});
}

} // namespace

Table takeCloud(MessageCursor& cursor, MessageKind kind)
{
    return kind == MessageKind::LivoxCloud ? takeLivoxCloud(cursor) : takePointCloud2(cursor);
}

} // namespace rangeloom
