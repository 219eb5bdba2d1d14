#include "pipeline/cleaning/CleanFolder.h"

#include "core/Parallel.h"
#include "io/clouds/Labels.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"

namespace rangeloom {
namespace {

constexpr std::uint32_t invalidLabel = 0, staticLabel = 9, movingLabel = 251; // as in SemanticKITTI-MOS

bool holdsOnlyOurLabels(const Path& path)
{
    constexpr std::int64_t labelsChecked = 1 << 14; // true classes show within a few rings
    const InputFile file(path);
    std::vector<std::uint32_t> start(std::min(file.size() / 4, labelsChecked));
    file.read(0, start.data(), 4 * std::ssize(start));
    return std::all_of(start.begin(), start.end(), [](std::uint32_t label) {
        return label == invalidLabel || label == staticLabel || label == movingLabel;
    });
}

// The numbers are padded, so that the parts sort in the order of their scans.
std::string cloudName(std::string_view stem, const Shard& shard)
{
    return shard.isWhole() ? fmt::format("{}.pcd", stem)
                           : fmt::format("{}.{:0{}}-of-{}.pcd", stem, shard.index,
                                         std::to_string(shard.count).size(), shard.count);
}

// Of the cleaning that wrote a cloud of this name; unset for any other file.
std::optional<std::int64_t> shardCountOf(const std::string& name)
{
    const std::vector<std::string_view> parts = words(name, ".-");
    if (parts.size() < 2 || (parts[0] != "static" && parts[0] != "dynamic") || parts.back() != "pcd")
        return std::nullopt;
    if (parts.size() == 2)
        return 1;
    return parts.size() == 5 && parts[2] == "of" ? parseNumber<std::int64_t>(parts[3]) : std::nullopt;
}

} // namespace

CleanFolder::CleanFolder(const ScanSource& scans, const Path& folder, CleanOutput output, const Shard& shard)
    : m_scans(scans), m_folder(folder), m_lock(folder, shard), m_first(shard.first(scans.size())),
      m_end(shard.end(scans.size())),
      m_clouds({folder / cloudName("static", shard), folder / cloudName("dynamic", shard)})
{
    const InputGuard guard(scans.inputs);
    for (std::int64_t i = m_first; i < m_end; ++i)
        guard.check(labelPath(i));
    for (const Path& cloud : m_clouds) {
        scans.checkCloudOutput(cloud);
        OutputFile::checkWritable(cloud);
    }
    if (!scans.scanFolder.empty() && isSamePlace(folder, scans.scanFolder / ".."))
        throw FileError(
            folder,
            "labels written beside the scans would be read as the truth from then on; choose another folder");
    checkEarlierLabels();
    checkEarlierClouds(shard);
    if (output == CleanOutput::MapAndScans)
        m_cleanedScans.emplace(scans, folder / "scans", shard);
    else if (isFile(folder / "scans" / cleanedScansMark))
        throw FileError(folder / "scans",
                        "these scans of an earlier cleaning would not match the new results; use "
                        "CleanOutput::MapAndScans to replace them, or choose another folder");
}

std::string CleanFolder::contents(CleanOutput output, const Shard& shard)
{
    return fmt::format("{}, {}{}", cloudName("static", shard), cloudName("dynamic", shard),
                       output == CleanOutput::Map ? " and labels/" : ", labels/ and scans/");
}

void CleanFolder::checkEarlierClouds(const Shard& shard) const
{
    for (const auto& entry : entriesOf(m_folder)) {
        if (shardCountOf(entry.path().filename()).value_or(shard.count) != shard.count)
            throw FileError(entry.path(),
                            "it is of a cleaning in another number of shards, and would not match "
                            "the new results; delete those clouds, or choose another folder");
    }
}

Path CleanFolder::labelPath(std::int64_t scan) const
{
    return m_folder / "labels" / (m_scans.scanNames[scan] + ".label");
}

void CleanFolder::checkEarlierLabels() const
{
    if (!isThere(m_folder / "labels"))
        return;
    prepareFolder(m_folder / "labels");
    OutputFile::checkWritable(labelPath(0));
    const std::set<std::string> names(m_scans.scanNames.begin(), m_scans.scanNames.end()),
        own(m_scans.scanNames.begin() + m_first, m_scans.scanNames.begin() + m_end);
    for (const auto& entry : entriesOf(m_folder / "labels")) {
        const std::string name = entry.path().stem();
        if (entry.path().extension() != ".label" || (names.contains(name) && !own.contains(name)))
            continue;
        if (!holdsOnlyOurLabels(entry.path()))
            throw FileError(entry.path(),
                            "it holds classes, which the results would replace; choose another folder");
        if (!names.contains(name))
            throw FileError(entry.path(), "it is of a scan that this run leaves out, and would not match the "
                                          "new clouds; choose another folder");
    }
}

void CleanFolder::save(const CleanResult& result, const Progress& progress) const
{
    if (m_first == m_end) // it would not know the clouds' fields
        return;
    writePartition(m_scans, m_first, result.partition, m_clouds, progress);
    // The labels are not cancelled, and earlier scans go at once, so that all that is there matches the
    // clouds.
    if (m_cleanedScans)
        m_cleanedScans->removeEarlier();
    prepareFolder(m_folder / "labels");
    parallelEach(m_end - m_first, [&](std::int64_t scan) {
        const SharedArray<std::uint32_t> labels(result.partition.parts[scan].size());
        for (std::int64_t i = 0; i < labels.size(); ++i) {
            const PointLabel label = result.label(scan, i);
            labels[i] = label == PointLabel::Static   ? staticLabel
                        : label == PointLabel::Moving ? movingLabel
                                                      : invalidLabel;
        }
        writeLabels(labelPath(m_first + scan), labels);
    });
    if (m_cleanedScans)
        m_cleanedScans->save(result, progress);
}

} // namespace rangeloom
