#include "io/Labels.h"

#include "io/Records.h"

namespace rl {

std::optional<Path> findLabels(const Path& scan, const Path& named)
{
    const Path name = scan.stem() += ".label";
    std::error_code ignored;
    if (!named.empty())
        return std::filesystem::is_directory(named, ignored) ? named / name : named;
    for (const Path& folder :
         {scan.parent_path(), (scan.parent_path() / ".." / "labels").lexically_normal()}) {
        if (std::filesystem::is_regular_file(folder / name, ignored))
            return folder / name;
    }
    return std::nullopt;
}

void addLabels(Table& table, const Path& path)
{
    const InputFile file(path);
    if (file.size() != 4 * table.rows)
        throw FileError(path, fmt::format("it has {} bytes, but {} points need {}", file.size(), table.rows,
                                          4 * table.rows));
    const Scalar half = Scalar::of<std::uint16_t>();
    const Table labels =
        readBinaryRecords(file, {{{"label", half}, {"instance", half}}, table.rows}, std::endian::little, {});
    // The labels take the plain names, so that a field of the scan's own cannot pass for them.
    std::vector<Field> fields = labels.fields;
    for (const Field& field : table.fields)
        addUnique(fields, field);
    std::rotate(fields.begin(), fields.begin() + 2, fields.end());
    table.fields = std::move(fields);
}

void writeLabels(const Path& path, const Buffer<std::uint32_t>& labels)
{
    OutputFile file(path);
    file.write(labels.data(), labels.bytes());
    file.commit();
}

} // namespace rl
