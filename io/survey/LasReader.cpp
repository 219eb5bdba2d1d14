#include "core/Parallel.h"
#include "io/clouds/Degrees.h"
#include "io/files/Bytes.h"
#include "io/survey/Las.h"
#include "io/survey/Laz.h"

namespace rangeloom {
namespace {

template <class Stored>
void takeScaled(double* __restrict to, const char* __restrict from, std::int64_t stride, std::int64_t rows,
                double scale, double shift, double unit)
{
    for (std::int64_t i = 0; i < rows; ++i)
        to[i] = (double(loadUnaligned<Stored>(from + i * stride)) * scale + shift) * unit;
}

void takeBits(std::uint8_t* __restrict to, const char* __restrict from, std::int64_t stride,
              std::int64_t rows, int firstBit, int bits)
{
#pragma GCC unroll 8
    for (std::int64_t i = 0; i < rows; ++i)
        to[i] = std::uint8_t(from[i * stride]) >> firstBit & ((1 << bits) - 1);
}

// `fields` are x, y and z, and then one for each of the header's values.
void splitLasRecords(const LasHeader& header, const std::vector<Field>& fields, std::int64_t first,
                     std::string_view records)
{
    const std::int64_t stride = header.recordBytes, rows = std::ssize(records) / stride;
    const LasFrame& frame = header.frame;
    for (int axis = 0; axis < 3; ++axis)
        takeScaled<std::int32_t>(fields[axis].data<double>() + first, &records[axis * sizeof(std::int32_t)],
                                 stride, rows, frame.scale[axis], frame.offset[axis],
                                 frame.metresPerUnit()[axis]);
    for (size_t i = 0; i < header.values.size(); ++i) {
        const LasValue& value = header.values[i];
        const Field& field = fields[3 + i];
        const char* from = &records[value.offset];
        if (value.isScaled()) {
            value.type.visit([&](auto zero) {
                takeScaled<decltype(zero)>(field.data<double>() + first, from, stride, rows, value.scale,
                                           value.shift, 1);
            });
        } else if (value.bits > 0) {
            takeBits(field.data<std::uint8_t>() + first, from, stride, rows, value.firstBit, value.bits);
        } else {
            takeColumn(field, first, rows, from, stride);
        }
    }
}

} // namespace

Table readLas(const InputFile& file, const ReadOptions&, const Progress& progress)
{
    constexpr std::int64_t batchBytes = 1 << 17; // stays in the cache while each value is taken from it
    const LasHeader header = readLasHeader(file);
    if (header.isCompressed)
        checkLaz(file, header);
    constexpr Scalar real = Scalar::of<double>();
    RecordLayout layout{{{"x", real}, {"y", real}, {"z", real}}, header.points};
    for (const LasValue& value : header.values)
        layout.fields.push_back({value.name, value.isScaled() ? real : value.type, value.count});
    layout.checkLimits();
    const std::vector<Field> fields = layout.allocate();

    std::atomic<std::int64_t> done = 0;
    const auto take = [&](std::int64_t first, std::string_view records) {
        splitLasRecords(header, fields, first, records);
        progress.step("Reading", double(done += std::ssize(records) / header.recordBytes),
                      double(header.points));
    };
    const std::int64_t batchRows = batchBytes / header.recordBytes;
    if (header.isCompressed) {
        unpackLaz(file, header, batchRows, take);
    } else {
        parallelChunks(header.points, batchRows, [&](std::int64_t first, std::int64_t end) {
            take(first, readForSplitting(file, header.pointsOffset + first * header.recordBytes,
                                         (end - first) * header.recordBytes));
        });
    }
    Table table = tableOf(fields, header.points);
    if (!header.declaresUnits)
        refuseDegreesByShape(table);
    table.las = std::make_shared<LasFrame>(header.frame);
    table.notes = header.notes;
    table.format = fmt::format("{} 1.{}, point format {}", header.isCompressed ? "LAZ" : "LAS",
                               header.frame.minorVersion, header.pointFormat);
    return table;
}

} // namespace rangeloom
