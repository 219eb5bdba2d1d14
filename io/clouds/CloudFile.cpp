#include "io/clouds/CloudFile.h"

#include "core/FieldNames.h"
#include "core/Limits.h"
#include "core/NoteList.h"
#include "core/Text.h"
#include "io/files/Folder.h"

namespace rangeloom {
namespace {

// `named` is the format of the file's extension, if there is one.
void refuseOtherFormats(const InputFile& file, const CloudFormat* named)
{
    static constexpr std::pair<std::string_view, std::string_view> formats[] = {
        {"LASF", "a LAS or LAZ file; give it the extension .las"},
        {"ASTM-E57", "an E57 file; give it the extension .e57"},
        {"#ROSBAG", "a ROS bag; give it the extension .bag"},
        {"\x89MCAP", "an MCAP recording; give it the extension .mcap"},
        {"SQLite format 3", "an SQLite file; if it is a ROS 2 bag, give it the extension .db3"},
        {"\x93NUMPY", "a NumPy array; give it the extension .npy"},
        {"\x89PNG", "a PNG image, not a cloud"},
        {"version https://git-lfs", "a Git LFS pointer, not a cloud; git lfs pull fetches the file"}};
    const std::string start = file.text(0, 32);
    for (const auto& [signature, what] : formats) {
        if (start.starts_with(signature) && !(named && named->signature == signature))
            fail("it is {}", what);
    }
}

} // namespace

std::vector<Path> cloudsIn(const Path& folder)
{
    return filesInOrder(folder, [](const Path& path) { return findCloudFormat(path) != nullptr; });
}

bool startsAsCloud(const Path& path)
try {
    const CloudFormat* format = findCloudFormat(path);
    if (format && format->checkIsCloud)
        format->checkIsCloud(InputFile(path));
    return format != nullptr;
} catch (const DataError&) {
    return false;
}

const CloudFormat& formatToRead(const InputFile& file)
{
    const Path& path = file.path();
    const CloudFormat* format = findCloudFormat(path);
    refuseOtherFormats(file, format);
    if (!format)
        fail("Rangeloom does not read {} files; it reads {}, and recordings in {}",
             path.has_extension() ? extensionOf(path) : "such", extensionsText(cloudFormats()),
             extensionsText(recordingFormats()));
    return *format;
}

std::optional<StoredScans> openSurveyScans(const Path& path, const Progress& progress)
{
    const CloudFormat* format = findCloudFormat(path);
    if (!format || !format->openScans)
        return std::nullopt;
    return withFile(path, [&] { return formatToRead(InputFile(path)).openScans(path, progress); });
}

Table readTable(const Path& path, const ReadOptions& options, const Progress& progress)
{
    return withFile(path, [&] {
        if (const std::optional<StoredScans> scans = openSurveyScans(path, progress))
            return options.frame ? placedScan(*scans, *options.frame, progress)
                                 : joinedScans(*scans, progress);
        const InputFile file(path);
        Table table = formatToRead(file).read(file, options, progress);
        table.coordinates();
        return table;
    });
}

const CloudFormat& CloudWriter::formatOf(const Path& path)
{
    if (const CloudFormat* format = findCloudFormat(path); format && format->startFile)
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

CloudWriter::CloudWriter(const Path& path, const Table& shape, std::int64_t rows, FieldNaming naming)
    : m_format(formatOf(path)), m_naming(naming), m_file(path), m_rowsLeft(rows)
{
    if (rows > limits::points)
        throw FileError(path, fmt::format("{} points are past the limit of {}", countText(rows),
                                          countText(limits::points)));
    m_rows = withFile(path, [&] { return m_format.startFile(m_file, named(shape), rows); });
}

Table CloudWriter::named(Table table) const
{
    if (m_naming == FieldNaming::Usual && m_format.withUsualNames)
        table.fields = m_format.withUsualNames(table.fields);
    return table;
}

void CloudWriter::append(const Table& piece)
{
    withFile(m_file.path(), [&] { m_rows->append(named(piece)); });
    m_rowsLeft -= piece.rows;
}

std::vector<std::string> CloudWriter::commit()
{
    if (m_rowsLeft != 0)
        throw FileError(m_file.path(), "not written: its input changed while it was being read");
    std::vector<std::string> notes = m_rows->finish();
    m_file.commit();
    return notes;
}

void writeInOwnLayout(const Path& path, const Table& table)
{
    if (CloudWriter::formatOf(path).onlyFields.empty()) {
        writeCloudFile(path, table, FieldNaming::AsGiven);
        return;
    }
    OutputFile file(path);
    writeBinaryRecords(file, table);
    file.commit();
}

std::vector<std::string> writeCloudFile(const Path& path, const Table& table, FieldNaming naming)
{
    CloudWriter writer(path, table, table.rows, naming);
    writer.append(table);
    std::vector<std::string> notes = writer.commit();
    append(notes, CloudWriter::losses(path, table.fields));
    return notes;
}

} // namespace rangeloom
