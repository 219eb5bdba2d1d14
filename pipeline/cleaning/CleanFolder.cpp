#include "pipeline/cleaning/CleanFolder.h"

#include "core/Parallel.h"
#include "io/clouds/Labels.h"
#include "io/files/Folder.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "pipeline/cleaning/CloudNames.h"
#include "pipeline/scans/StampsFile.h"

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

} // namespace

CleanFolder::CleanFolder(const ScanSource& scans, const Path& folder, const CleanOptions& options)
    : m_scans(scans), m_folder(folder), m_lock(folder, options.shard), m_shards(scans, folder, options),
      m_first(options.shard.first(scans.size())), m_end(options.shard.end(scans.size())),
      m_clouds({folder / cloudName("static", scans, options), folder / cloudName("dynamic", scans, options)})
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
    checkStampsFile(scans, folder, isThere(m_clouds[0]) ? EarlierResults::Replaced : EarlierResults::None);
    if (options.output == CleanOutput::MapAndScans)
        m_cleanedScans.emplace(scans, folder / "scans", options.shard);
    else if (isFile(folder / "scans" / cleanedScansMark))
        throw FileError(folder / "scans",
                        "these scans of an earlier cleaning would not match the new results; use "
                        "CleanOutput::MapAndScans to replace them, or choose another folder");
}

std::string CleanFolder::contents(const ScanSource& scans, const CleanOptions& options)
{
    return fmt::format("{}, {}{}", cloudName("static", scans, options), cloudName("dynamic", scans, options),
                       options.output == CleanOutput::Map ? " and labels/" : ", labels/ and scans/");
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
    m_shards.claim(m_lock);
    writePartition(m_scans, m_first, result.partition, m_clouds, progress);
    // The labels are not cancelled, and earlier scans go at once, so that all that is there matches the
    // clouds.
    if (m_cleanedScans)
        m_cleanedScans->removeEarlier();
    writeStampsFile(m_scans, m_folder, {});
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
