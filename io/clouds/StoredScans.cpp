#include "io/clouds/StoredScans.h"

#include "core/Error.h"
#include "core/FieldUnion.h"
#include "core/Parallel.h"
#include "core/UsualFields.h"
#include "io/clouds/Records.h"

namespace rangeloom {

std::string StoredScans::nameOf(std::int64_t index) const
{
    return fmt::format("{} {}", stampNs ? "frame" : "scan", index);
}

Table StoredScans::readChecked(std::int64_t index, const Progress& progress) const
{
    if (index < 0 || index >= count)
        fail<UsageError>("{}: there is no {} among {}", path.string(), nameOf(index), count);
    try {
        Table table = read(index, progress);
        table.coordinates();
        table.format = format;
        return table;
    } catch (const FileError&) {
        throw;
    } catch (const DataError& error) {
        throw FileError(path, nameOf(index) + ": " + error.what());
    }
}

Table placedScan(const StoredScans& scans, std::int64_t index, const Progress& progress)
{
    Table table = scans.readChecked(index, progress);
    const Pose& pose = scans.poses[index];
    if (pose == Pose())
        return table;
    const FieldTriple axes = table.coordinates();
    for (const Field* axis : axes)
        table.fields[axis - table.fields.data()] = axis->converted(Scalar::of<double>());
    transformTriple(table.fields, axes, pose);
    turnNormals(table.fields, pose);
    table.viewpoint = pose;
    return table;
}

Table joinedScans(const StoredScans& scans, const Progress& progress)
{
    if (scans.count == 1)
        return placedScan(scans, 0, progress);
    std::vector<Table> tables;
    FieldUnion fields;
    std::int64_t rows = 0;
    for (std::int64_t i = 0; i < scans.count; ++i) {
        progress.step("Reading", double(i), double(scans.count));
        fields.add(tables.emplace_back(placedScan(scans, i, progress.quiet())).fields);
        rows += tables.back().rows;
    }
    const RecordLayout layout{fields.conform({}, 0), rows};
    layout.checkLimits();
    Table whole{rows, layout.allocate(), tables[0].viewpoint};
    whole.format = scans.format;
    whole.notes = {
        fmt::format("its {} scans are taken as one cloud, seen from where the first was made", scans.count)};
    std::int64_t first = 0;
    for (Table& table : tables) {
        const std::vector<Field> own = fields.conform(std::exchange(table.fields, {}), table.rows);
        for (size_t f = 0; f < own.size(); ++f)
            parallelCopy(whole.fields[f].data() + first * own[f].rowBytes(), own[f].data(), own[f].bytes());
        first += table.rows;
    }
    return whole;
}

} // namespace rangeloom
