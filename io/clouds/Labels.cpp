#include "io/clouds/Labels.h"

#include "core/Limits.h"
#include "io/clouds/Records.h"
#include "io/files/Folder.h"

namespace rangeloom {
namespace {

std::vector<Field> readLabels(const Path& path, std::int64_t points,
                              const std::optional<SharedArray<std::int32_t>>& rows)
{
    const InputFile file(path);
    if (file.size() != 4 * points)
        throw FileError(
            path, fmt::format("it has {} bytes, but {} points need {}", file.size(), points, 4 * points));
    const Scalar half = Scalar::of<std::uint16_t>();
    const RecordLayout layout{{{"label", half}, {"instance", half}}, points};
    return (rows ? gatherBinaryRecords(file, layout, std::endian::little, *rows)
                 : readBinaryRecords(file, layout, std::endian::little, {}))
        .fields;
}

} // namespace

std::optional<Path> findLabels(const Path& scan, const Path& named)
{
    const Path name = scan.stem() += ".label";
    if (!named.empty())
        return isFolder(named) ? named / name : named;
    const Path folder = scan.parent_path(), beside = (folder / ".." / "labels" / name).lexically_normal();
    if (isFile(folder / name))
        return folder / name;
    if (isFile(beside) && !isFile(folder / cleanedScansMark))
        return beside;
    return std::nullopt;
}

std::vector<std::string> addLabels(std::vector<Field>& fields, std::int64_t points, const Path& scan,
                                   const Path& named, const std::optional<SharedArray<std::int32_t>>& rows)
{
    const std::optional<Path> path = findLabels(scan, named);
    if (!path)
        return {};
    std::vector<Field> all;
    try {
        all = readLabels(*path, points, rows);
    } catch (const FileError& error) {
        if (!named.empty())
            throw;
        return {fmt::format("labels left out: {}", error.what())};
    }
    // The labels take the plain names, so that a field of the scan's own cannot pass for them.
    for (const Field& field : fields)
        addUnique(all, field);
    std::rotate(all.begin(), all.begin() + 2, all.end());
    fields = std::move(all);
    return {};
}

SharedArray<std::uint16_t> readClasses(const Path& path)
{
    const std::int64_t bytes = InputFile(path).size();
    if (bytes % 4 != 0 || bytes / 4 > limits::points)
        throw FileError(path, fmt::format("a .label file has 4 bytes a point, and this has {} bytes", bytes));
    const std::vector<Field> halves = readLabels(path, bytes / 4, {});
    SharedArray<std::uint16_t> classes(halves[0].storage, halves[0].rows);
    const SharedArray<std::uint16_t> instances(halves[1].storage, halves[1].rows);
    constexpr std::uint16_t highHalfOfOne = 0x3F80; // a small whole float32 has nothing in its low half
    if (std::ranges::all_of(classes, std::logical_not()) &&
        std::ranges::any_of(instances, [](std::uint16_t half) { return half >= highHalfOfOne; }))
        throw FileError(path, "it holds float32 values, and a .label file has uint32 ones");
    return classes;
}

void addPredictions(std::vector<Field>& fields, std::int64_t points, const Path& path)
{
    std::vector<Field> all{readLabels(path, points, {})[0]};
    all[0].name = predictionField;
    for (const Field& field : fields)
        addUnique(all, field);
    std::rotate(all.begin(), all.begin() + 1, all.end());
    fields = std::move(all);
}

void writeLabels(const Path& path, const SharedArray<std::uint32_t>& labels)
{
    OutputFile file(path);
    file.write(labels.data(), labels.bytes());
    file.commit();
}

} // namespace rangeloom
