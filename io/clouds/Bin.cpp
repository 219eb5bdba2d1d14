#include "io/clouds/Bin.h"

#include "core/FieldNames.h"
#include "io/clouds/BinLayout.h"

#include <cmath>

namespace rangeloom {
namespace {

// Whether the three values after z are a direction or a normal, in the first points.
bool holdsUnitVectors(const Table& table)
{
    constexpr std::int64_t sampled = 100;
    constexpr double rounding = 0.01;
    const std::int64_t rows = table.fields.size() < 6 ? 0 : std::min(sampled, table.rows);
    std::int64_t units = 0;
    for (std::int64_t i = 0; i < rows; ++i)
        units += std::abs(std::hypot(table.fields[3].at(i), table.fields[4].at(i), table.fields[5].at(i)) -
                          1) < rounding;
    return rows == sampled && units == rows;
}

// The first rows of the file, with its values named by what they hold in those. Sets `layout` to that of all.
Table readFirstRows(const InputFile& file, const ReadOptions& options, std::int64_t mostRows,
                    RecordLayout& layout, const Progress& progress)
{
    const BinLayout bin = binLayoutOf(file, options.binFloats);
    layout = {{}, file.size() / (std::int64_t(bin.type.bytes) * bin.values)};
    for (int i = 0; i < bin.values; ++i)
        layout.fields.push_back({i < 3 ? std::string(1, "xyz"[i]) : fmt::format("value{}", i + 1), bin.type});
    Table table = readBinaryRecords(file, {layout.fields, std::min(layout.rows, mostRows)},
                                    std::endian::little, progress);
    if (bin.values > 3 && !holdsUnitVectors(table))
        layout.fields[3].name = table.fields[3].name = "intensity";
    if (bin.values == 5 && holdsRingNumbers(table.fields[4]))
        layout.fields[4].name = table.fields[4].name = "ring";
    table.format = "binary, " + bin.text();
    return table;
}

} // namespace

Table readBin(const InputFile& file, const ReadOptions& options, const Progress& progress)
{
    RecordLayout layout;
    return readFirstRows(file, options, INT64_MAX, layout, progress);
}

std::optional<BinaryPoints> locateBin(const InputFile& file, const ReadOptions& options)
{
    constexpr std::int64_t rowsToName = 1 << 18; // two scans
    BinaryPoints points;
    points.table.format = readFirstRows(file, options, rowsToName, points.layout, {}).format;
    return points;
}

Table asBinTable(const Table& table)
{
    Table result;
    result.rows = table.rows;
    for (const Field* axis : table.coordinates()) {
        if (axis->type != Scalar::of<float>())
            fail("these coordinates need double precision, which a .bin lacks; write a .pcd or a .ply");
        result.fields.push_back(*axis);
    }
    const Field* intensity = intensityField(table.fields);
    result.fields.push_back(intensity ? intensity->converted(Scalar::of<float>())
                                      : Field::wrap("intensity", SharedArray<float>(table.rows, 0.f)));
    result.fields.back().name = "intensity";
    return result;
}

} // namespace rangeloom
