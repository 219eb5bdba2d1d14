#include "io/CloudFile.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "io/Bin.h"
#include "io/Labels.h"
#include "io/Pcd.h"
#include "io/Ply.h"

#include <cstring>

namespace rl {
namespace {

void refuseOtherFormats(const InputFile& file)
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
        if (start.starts_with(format.signature))
            fail("it is {}, which Rangeloom does not read as a cloud; it reads .pcd, .ply and .bin",
                 format.name);
    }
    if (endingOf(file.path()) != ".bin" && (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")))
        fail("it is UTF-16 text; save it as UTF-8");
}

Table readStored(const InputFile& file, const ReadOptions& options, const Progress& progress)
{
    refuseOtherFormats(file);
    const std::string ending = endingOf(file.path());
    if (ending == ".pcd")
        return readPcd(file, progress);
    if (ending == ".ply")
        return readPly(file, progress);
    if (ending == ".bin")
        return readBin(file, options.binFloats, progress);
    fail("Rangeloom does not read {} files; it reads .pcd, .ply and .bin", ending.empty() ? "such" : ending);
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

bool isCloudPath(const Path& path)
{
    const std::string ending = endingOf(path);
    return ending == ".pcd" || ending == ".ply" || ending == ".bin";
}

std::vector<Path> cloudsIn(const Path& folder)
{
    std::vector<std::pair<std::string, Path>> found;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename();
        if (isCloudPath(entry.path()) && !name.starts_with('.'))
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

Table readTable(const Path& path, const ReadOptions& options, const Progress& progress)
{
    return withFile(path, [&] {
        Table table = readStored(InputFile(path), options, progress);
        table.coordinates();
        try {
            if (const auto labels = options.findLabels ? findLabels(path, options.labels) : std::nullopt)
                addLabels(table, *labels);
        } catch (const FileError& error) {
            if (!options.labels.empty() || options.labelsMustFit)
                throw;
            table.notes.push_back(fmt::format("labels left out: {}", error.what()));
        }
        return table;
    });
}

void CloudWriter::checkEnding(const Path& path)
{
    if (!isCloudPath(path))
        fail<UsageError>("{}: a cloud is written as .pcd, .ply or .bin", path.string());
}

std::vector<std::string> CloudWriter::losses(const Path& path, const std::vector<Field>& fields)
{
    std::vector<std::string> lost = namesOf(fields);
    std::erase_if(lost, [](const std::string& name) {
        return std::set<std::string>{"x", "y", "z", "intensity"}.contains(lowered(name));
    });
    if (endingOf(path) != ".bin" || lost.empty())
        return {};
    return {fmt::format("a .bin holds x, y, z and intensity, and not {}; a .pcd or a .ply keeps every field",
                        joined(lost))};
}

CloudWriter::CloudWriter(const Path& path, const Table& shape, std::int64_t rows)
    : m_file(path), m_rowsLeft(rows)
{
    checkEnding(path);
    if (rows > limits::points)
        throw FileError(path, fmt::format("{} points are past the limit of {}", countText(rows),
                                          countText(limits::points)));
    const Table stored = asStored(shape);
    if (endingOf(path) != ".bin")
        m_file.write(endingOf(path) == ".pcd" ? pcdHeader(stored, rows, 1) : plyHeader(stored, rows));
}

Table CloudWriter::asStored(const Table& table) const
{
    const std::string ending = endingOf(m_file.path());
    return withFile(m_file.path(), [&] {
        return ending == ".ply" ? asPlyTable(table) : ending == ".bin" ? asBinTable(table) : table;
    });
}

void CloudWriter::append(const Table& piece)
{
    writeBinaryRecords(m_file, asStored(piece));
    m_rowsLeft -= piece.rows;
}

void CloudWriter::commit()
{
    if (m_rowsLeft != 0)
        throw FileError(m_file.path(), "not written: its input changed while it was being read");
    m_file.commit();
}

void writeCloud(const Path& path, const Table& table)
{
    CloudWriter writer(path, table, table.rows);
    writer.append(table);
    writer.commit();
}

} // namespace rl
