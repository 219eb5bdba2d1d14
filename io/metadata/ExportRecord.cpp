#include "io/metadata/ExportRecord.h"

#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/metadata/Metadata.h"

#include <fstream>

namespace rangeloom {
namespace {

constexpr std::string_view settingPrefix = " --"; // fixed by version 1 of the format rangeloom-sensor

// The record is its format, the settings, and then an entry for each image, of which the last one counts.
// Each ends in a zero byte, which no file name holds.
constexpr const char* recordName = ".rangeloom-export";
constexpr std::string_view recordFormat = "rangeloom-export 1";
constexpr char endMark = '\0';

std::string entryOf(const std::string& image, const ImageOrigin& origin)
{
    return fmt::format("{} {} {} {} {} {} {}", origin.model, origin.options, origin.poses, origin.scan,
                       origin.inputs, origin.files, image) +
           endMark;
}

std::vector<std::string> partsOf(std::string_view text)
{
    std::vector<std::string> parts;
    for (size_t end = 0; end != std::string_view::npos;) {
        end = text.find(settingPrefix);
        const std::string_view part = text.substr(0, end);
        parts.emplace_back(part.substr(0, part.size() - part.ends_with(':')));
        text.remove_prefix(std::min(text.size(), part.size() + settingPrefix.size()));
    }
    return parts;
}

} // namespace

ExportSettings& ExportSettings::add(std::string_view key, std::string_view value)
{
    m_text.append(settingPrefix).append(key).append(value.empty() ? "" : " ").append(value);
    return *this;
}

std::string ExportSettings::text() const
{
    return parseSensor(toJson(SensorFile{{}, m_text})).exportSettings;
}

std::string ExportSettings::options() const
{
    const std::string whole = text();
    const size_t start = whole.find(":" + std::string(settingPrefix));
    return start == std::string::npos ? "" : whole.substr(start);
}

bool ExportSettings::has(std::string_view key) const
{
    return (options() + " ").find(fmt::format("{}{} ", settingPrefix, key)) != std::string::npos;
}

bool ExportSettings::isOf(const std::string& place) const
{
    const std::string whole = text(), name = ExportSettings(" " + place).text();
    return whole.find(name + ":") != std::string::npos || whole.find(name + ", with") != std::string::npos;
}

std::string ExportSettings::differenceFrom(const ExportSettings& there) const
{
    const auto onlyIn = [](std::vector<std::string> own, const std::vector<std::string>& other) {
        std::erase_if(
            own, [&](const std::string& part) { return std::count(other.begin(), other.end(), part) > 0; });
        return own.empty() ? "the default" : joined(own);
    };
    const std::vector<std::string> ours = partsOf(text()), theirs = partsOf(there.text());
    return fmt::format("{} there, and {} here", onlyIn(theirs, ours), onlyIn(ours, theirs));
}

Path ExportRecord::pathIn(const Path& folder)
{
    return folder / recordName;
}

std::optional<ExportRecord> ExportRecord::read(const Path& folder)
{
    const Path path = pathIn(folder);
    if (!isThere(path))
        return std::nullopt;
    const std::string whole = readText(path, limits::exportRecordBytes);
    // What follows the last end mark was cut short by a kill.
    const auto entries = words(std::string_view(whole).substr(0, whole.rfind(endMark) + 1), {&endMark, 1});
    if (entries.size() < 2 || entries[0] != recordFormat)
        throw FileError(path, fmt::format("it is damaged, or of a later format than {}; delete it",
                                          excerpt(recordFormat)));
    ExportRecord record{std::string(entries[1])};
    for (size_t i = 2; i < entries.size(); ++i) {
        std::string_view entry = entries[i];
        ImageOrigin origin;
        for (std::uint64_t* checksum :
             {&origin.model, &origin.options, &origin.poses, &origin.scan, &origin.inputs, &origin.files}) {
            const std::string_view digits = entry.substr(0, entry.find(' '));
            *checksum = parseNumber<std::uint64_t>(digits).value_or(0);
            entry.remove_prefix(std::min(entry.size(), digits.size() + 1));
        }
        record.images[Path(entry).filename()] = origin;
    }
    return record;
}

std::string ExportRecord::text() const
{
    std::string whole = std::string(recordFormat) + endMark + settings + endMark;
    for (const auto& [image, origin] : images)
        whole += entryOf(image, origin);
    return whole;
}

void ExportRecord::append(const Path& folder, const std::map<std::string, ImageOrigin>& images)
{
    std::ofstream file(pathIn(folder), std::ios::app);
    for (const auto& [image, origin] : images)
        file << entryOf(image, origin);
    if (!file.flush())
        throw FileError(pathIn(folder), "cannot write: " + std::generic_category().message(errno));
}

} // namespace rangeloom
