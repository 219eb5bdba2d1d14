#include "io/clouds/Records.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Simd.h"
#include "core/Text.h"
#include "io/files/Bytes.h"

#include <cstring>

namespace rangeloom {
namespace {

constexpr std::int64_t chunkBytes = 1 << 18; // stays in the cache between the read and the split

// For rows of x, y and z, with or without an intensity. With a constant stride, the loop is vectorised.
template <std::int64_t Stride>
void pickFloats(std::byte* __restrict to, const std::byte* __restrict from, std::int64_t rows)
{
    for (std::int64_t i = 0; i < rows; ++i)
        std::memcpy(to + 4 * i, from + Stride * i, 4);
}

} // namespace

void copyStrided(std::byte* to, std::int64_t toStride, const std::byte* from, std::int64_t fromStride,
                 std::int64_t bytes, std::int64_t rows)
{
    const auto copy = [=](auto size) {
#pragma GCC unroll 8
        for (std::int64_t i = 0; i < rows; ++i)
            std::memcpy(to + i * toStride, from + i * fromStride, size);
    };
    if (bytes == 4 && toStride == 4 && fromStride == 12)
        vectorised([=] { pickFloats<12>(to, from, rows); });
    else if (bytes == 4 && toStride == 4 && fromStride == 16)
        vectorised([=] { pickFloats<16>(to, from, rows); });
    else if (bytes == 4) // a constant size compiles to one move
        copy(std::integral_constant<size_t, 4>());
    else if (bytes == 1)
        copy(std::integral_constant<size_t, 1>());
    else if (bytes == 2)
        copy(std::integral_constant<size_t, 2>());
    else if (bytes == 8)
        copy(std::integral_constant<size_t, 8>());
    else
        copy(bytes);
}

void takeColumn(const Field& field, std::int64_t first, std::int64_t rows, const void* from,
                std::int64_t stride, std::endian order)
{
    const std::int64_t bytes = field.rowBytes();
    std::byte* const to = field.data() + first * bytes;
    copyStrided(to, bytes, static_cast<const std::byte*>(from), stride, bytes, rows);
    for (std::byte* value = to; order == std::endian::big && value < to + rows * bytes;
         value += field.type.bytes)
        std::reverse(value, value + field.type.bytes);
}

std::int64_t RecordLayout::rowBytes() const
{
    std::int64_t bytes = 0;
    for (const Field& field : fields)
        bytes += field.rowBytes();
    return bytes;
}

std::int64_t RecordLayout::rowValues() const
{
    std::int64_t values = 0;
    for (const Field& field : fields)
        values += field.count;
    return values;
}

void RecordLayout::checkLimits() const
{
    if (rows > limits::points)
        fail("it claims {} points, past the limit of {}", countText(rows), countText(limits::points));
    if (fields.size() > limits::fields || rowValues() > limits::valuesPerPoint)
        fail("it is past the limits of {} fields and {} values a point", limits::fields,
             limits::valuesPerPoint);
    if (rowValues() == 0)
        fail("it has no fields");
}

std::vector<Field> RecordLayout::allocate() const
{
    requireHostMemory(rows * rowBytes());
    std::vector<Field> result;
    result.reserve(fields.size());
    for (const Field& field : fields)
        result.push_back(isPadding(field) ? field : field.withRows(rows));
    return result;
}

Table tableOf(std::vector<Field> fields, std::int64_t rows)
{
    Table table;
    table.rows = rows;
    std::set<std::string> names;
    for (Field& field : fields) {
        if (isPadding(field))
            continue;
        const std::string name = field.name;
        for (int copy = 2; !names.insert(field.name).second; ++copy)
            field.name = fmt::format("{}_{}", name, copy);
        table.fields.push_back(std::move(field));
    }
    return table;
}

void checkBinaryRecords(const InputFile& file, const RecordLayout& layout)
{
    layout.checkLimits();
    const std::int64_t held = std::max<std::int64_t>(0, file.size() - layout.offset) / layout.rowBytes();
    if (held < layout.rows)
        fail("it is cut short: the header promises {} points, and it holds {}", countText(layout.rows),
             countText(held));
}

std::int64_t rowsPerRead(const RecordLayout& layout)
{
    return std::max<std::int64_t>(1, chunkBytes / layout.rowBytes());
}

std::string_view readForSplitting(const InputFile& file, std::int64_t offset, std::int64_t bytes)
{
    thread_local std::vector<char> chunk;
    chunk.resize(std::max(std::ssize(chunk), bytes + cacheLineBytes));
    char* start = placeForRead(chunk.data(), offset);
    file.read(offset, start, bytes);
    return {start, size_t(bytes)};
}

void readBinaryRows(const InputFile& file, const RecordLayout& layout, std::endian order, std::int64_t first,
                    std::int64_t end, const std::vector<Field>& fields, std::int64_t to)
{
    const std::int64_t stride = layout.rowBytes(), rows = end - first;
    const char* from = readForSplitting(file, layout.offset + first * stride, rows * stride).data();
    for (const Field& field : fields) {
        if (field.storage)
            takeColumn(field, to, rows, from, stride, order);
        from += field.rowBytes();
    }
}

Table readBinaryRecords(const InputFile& file, const RecordLayout& layout, std::endian order,
                        const Progress& progress)
{
    checkBinaryRecords(file, layout);
    std::vector<Field> fields = layout.allocate();
    std::atomic<std::int64_t> done = 0;
    parallelChunks(layout.rows, rowsPerRead(layout), [&](std::int64_t begin, std::int64_t end) {
        readBinaryRows(file, layout, order, begin, end, fields, begin);
        progress.step("Reading", double(done += end - begin), double(layout.rows));
    });
    return tableOf(std::move(fields), layout.rows);
}

Table gatherBinaryRecords(const InputFile& file, const RecordLayout& layout, std::endian order,
                          const SharedArray<std::int32_t>& rows)
{
    constexpr std::int64_t gapBytes = 2048; // reading past this much takes as long as another call
    constexpr std::int64_t rowsPerTask = 4096;
    const auto withRows = [&](std::int64_t count) { return RecordLayout{layout.fields, count}.allocate(); };
    const std::vector<Field> fields = withRows(rows.size());
    for (const Field& field : fields)
        field.clear(0, field.rows);
    const SharedArray<std::int32_t> wanted =
        indicesWhere(rows.size(), [&](std::int64_t i) { return rows[i] >= 0; });
    std::sort(wanted.begin(), wanted.end(), [&](int a, int b) { return rows[a] < rows[b]; });
    const std::int64_t longestRun = rowsPerRead(layout), widestGap = gapBytes / layout.rowBytes();
    parallelChunks(wanted.size(), rowsPerTask, [&](std::int64_t next, std::int64_t end) {
        const std::vector<Field> run = withRows(longestRun);
        while (next < end) {
            const std::int64_t firstRow = rows[wanted[next]];
            std::int64_t last = next;
            while (last + 1 < end && rows[wanted[last + 1]] - rows[wanted[last]] <= widestGap &&
                   rows[wanted[last + 1]] - firstRow < longestRun)
                ++last;
            readBinaryRows(file, layout, order, firstRow, rows[wanted[last]] + std::int64_t(1), run, 0);
            for (; next <= last; ++next) {
                for (size_t f = 0; f < fields.size(); ++f) {
                    if (const std::int64_t bytes = fields[f].rowBytes(); fields[f].storage)
                        std::memcpy(fields[f].data() + wanted[next] * bytes,
                                    run[f].data() + (rows[wanted[next]] - firstRow) * bytes, bytes);
                }
            }
        }
    });
    return tableOf(fields, rows.size());
}

void writeBinaryRecords(OutputFile& file, const Table& table)
{
    const std::int64_t stride = RecordLayout{table.fields}.rowBytes();
    const std::int64_t chunkRows = std::max<std::int64_t>(1, 4 * chunkBytes / stride);
    const SharedArray<std::byte> chunk(std::min(chunkRows, table.rows) * stride);
    for (std::int64_t begin = 0; begin < table.rows; begin += chunkRows) {
        const std::int64_t rows = std::min(chunkRows, table.rows - begin);
        std::byte* to = chunk.data();
        for (const Field& field : table.fields) {
            const std::int64_t bytes = field.rowBytes();
            copyStrided(to, stride, field.data() + begin * bytes, bytes, bytes, rows);
            to += bytes;
        }
        file.write(chunk.data(), rows * stride);
    }
}

} // namespace rangeloom
