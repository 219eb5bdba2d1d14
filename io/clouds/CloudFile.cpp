#include "io/clouds/CloudFile.h"

#include "core/FieldNames.h"
#include "core/Limits.h"
#include "core/Text.h"

#include <cstring>

namespace rangeloom {
namespace {

// `named` is the format of the file's extension, if there is one.
void refuseOtherFormats(const InputFile& file, const CloudFormat* named)
{
    struct Format {
        std::string_view signature, name;
    };
    static constexpr std::array<Format, 8> formats{{{"LASF", "a LAS or LAZ file"},
                                                    {"ASTM-E57", "an E57 file"},
                                                    {"#ROSBAG", "a ROS bag"},
                                                    {"\x89MCAP", "a ROS 2 bag (MCAP)"},
                                                    {"SQLite format 3", "a ROS 2 bag or other SQLite file"},
                                                    {"\x93NUMPY", "a NumPy array"},
                                                    {"\x89PNG", "a PNG image"},
                                                    {"version https://git-lfs", "a Git LFS pointer"}}};
    const std::string start = file.text(0, 32);
    for (const Format& format : formats) {
        if (start.starts_with(format.signature) && !(named && named->signature == format.signature))
            fail("it is {}, which Rangeloom does not read as a cloud; it reads {}", format.name,
                 extensionsText(cloudFormats()));
    }
}

// The name with its whole numbers padded to one length, so that "2" sorts before "10" and "1.25" before
// "1.5".
std::string sortKey(const std::string& name)
{
    constexpr const char* digits = "0123456789";
    constexpr size_t length = 24;
    std::string key;
    for (size_t at = 0; at < name.size();) {
        const size_t run = std::min(name.find_first_not_of(digits, at), name.size()) - at;
        const bool fraction = at >= 2 && name[at - 1] == '.' && std::strchr(digits, name[at - 2]);
        if (run > 0 && run < length && !fraction)
            key.append(length - run, '0');
        key.append(name, at, std::max<size_t>(run, 1));
        at += std::max<size_t>(run, 1);
    }
    return key;
}

} // namespace

std::vector<Path> cloudsIn(const Path& folder)
{
    std::vector<std::pair<std::string, Path>> found;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        if (findCloudFormat(entry.path()) && !name.starts_with('.'))
            found.emplace_back(sortKey(name), entry.path());
        if (found.size() > limits::scans)
            throw FileError(folder,
                            fmt::format("it is past the limit of {} scans", countText(limits::scans)));
    }
    if (error)
        throw FileError(folder, error.message());
    std::sort(found.begin(), found.end());
    std::vector<Path> paths;
    paths.reserve(found.size());
    for (auto& each : found)
        paths.push_back(std::move(each.second));
    return paths;
}

const CloudFormat& formatToRead(const InputFile& file)
{
    const Path& path = file.path();
    const CloudFormat* format = findCloudFormat(path);
    refuseOtherFormats(file, format);
    if (!format)
        fail("Rangeloom does not read {} files; it reads {}",
             path.has_extension() ? extensionOf(path) : "such", extensionsText(cloudFormats()));
    return *format;
}

Table readTable(const Path& path, const ReadOptions& options, const Progress& progress)
{
    return withFile(path, [&] {
        const InputFile file(path);
        Table table = formatToRead(file).read(file, options, progress);
        table.coordinates();
        return table;
    });
}

const CloudFormat& CloudWriter::formatOf(const Path& path)
{
    if (const CloudFormat* format = findCloudFormat(path); format && format->writeRows)
        return *format;
    fail<UsageError>("{}: a cloud is written as {}", path.string(), extensionsText(writtenCloudFormats()));
}

void CloudWriter::check(const Path& path)
{
    std::ignore = formatOf(path);
}

std::vector<std::string> CloudWriter::losses(const Path& path, const std::vector<Field>& fields)
{
    const CloudFormat& format = formatOf(path);
    const std::vector<std::string>& held = format.onlyFields;
    std::vector<std::string> lost = namesOf(fields);
    const Field* intensity = intensityField(fields);
    std::erase_if(lost, [&](const std::string& name) {
        const std::string stored = intensity && name == intensity->name ? "intensity" : lowered(name);
        return std::count(held.begin(), held.end(), stored) > 0;
    });
    if (held.empty() || lost.empty())
        return {};
    return {fmt::format("a {} holds {}, and not {}; a {} keeps every field", format.extension, joined(held),
                        joined(lost), extensionsText(losslessCloudFormats()))};
}

CloudWriter::CloudWriter(const Path& path, const Table& shape, std::int64_t rows)
    : m_format(formatOf(path)), m_file(path), m_rowsLeft(rows)
{
    if (rows > limits::points)
        throw FileError(path, fmt::format("{} points are past the limit of {}", countText(rows),
                                          countText(limits::points)));
    const Table stored = asStored(shape);
    if (m_format.header)
        m_file.write(m_format.header(stored, rows));
}

Table CloudWriter::asStored(const Table& table) const
{
    return withFile(m_file.path(), [&] { return m_format.asStored ? m_format.asStored(table) : table; });
}

void CloudWriter::append(const Table& piece)
{
    m_format.writeRows(m_file, asStored(piece));
    m_rowsLeft -= piece.rows;
}

void CloudWriter::commit()
{
    if (m_rowsLeft != 0)
        throw FileError(m_file.path(), "not written: its input changed while it was being read");
    m_file.commit();
}

void writeInOwnLayout(const Path& path, const Table& table)
{
    const CloudFormat& format = CloudWriter::formatOf(path);
    if (format.onlyFields.empty()) {
        writeCloudFile(path, table);
        return;
    }
    OutputFile file(path);
    format.writeRows(file, table);
    file.commit();
}

std::vector<std::string> writeCloudFile(const Path& path, const Table& table)
{
    CloudWriter writer(path, table, table.rows);
    writer.append(table);
    writer.commit();
    return CloudWriter::losses(path, table.fields);
}

} // namespace rangeloom
