#include "pipeline/cleaning/CleanedScans.h"

#include "core/Parallel.h"
#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"
#include "io/files/Folder.h"
#include "io/poses/Kitti.h"

namespace rangeloom {
namespace {

constexpr const char* posesName = "poses.txt";

// An organised scan keeps its grid, with no return where a point was removed.
Table staticRowsOf(Table table, const SharedArray<std::uint8_t>& labels)
{
    const auto stays = [&](std::int64_t i) { return PointLabel(labels[i]) == PointLabel::Static; };
    table.usePreciseCoordinates();
    if (table.gridWidth == 0)
        return table.gathered(indicesWhere(table.rows, stays));
    const SharedArray<std::int32_t> rows(table.rows);
    for (std::int64_t i = 0; i < table.rows; ++i)
        rows[i] = stays(i) ? std::int32_t(i) : -1;
    for (const Field* axis : table.coordinates())
        table.fields[axis - table.fields.data()] = axis->gathered(rows);
    return table;
}

} // namespace

CleanedScans::CleanedScans(const ScanSource& scans, const Path& folder, const Shard& shard)
    : m_scans(scans), m_folder(folder), m_first(shard.first(scans.size())), m_end(shard.end(scans.size()))
{
    const InputGuard guard(scans.inputs);
    for (std::int64_t i = m_first; i < m_end; ++i)
        guard.check(pathOf(i));
    if (!isThere(folder))
        return;
    if (scans.stored)
        guard.check(folder / posesName);
    if (!cloudsIn(folder).empty() && !isFile(folder / cleanedScansMark))
        throw FileError(
            folder,
            "it holds scans that no cleaning wrote, which the results could replace; choose another folder");
    OutputFile::checkWritable(pathOf(0));
}

Path CleanedScans::pathOf(std::int64_t scan) const
{
    const std::string& name = m_scans.scanNames[scan];
    if (m_scans.files.empty())
        return m_folder / (name + ".pcd");
    const Path& file = m_scans.files[scan];
    if (const CloudFormat* format = findCloudFormat(file); !format || !format->startFile)
        return m_folder / (name + (extensionOf(file) == ".laz" ? ".las" : ".pcd"));
    return m_folder / (name == file.filename() ? name : name + file.extension().string());
}

Table CleanedScans::storedTable(std::int64_t scan) const
{
    if (!m_scans.files.empty())
        return readTable(m_scans.files[scan], m_scans.reading);
    const PointCloud cloud = m_scans.readPoints(scan, {});
    Table table = cloud.toTable();
    table.gridWidth = cloud.gridWidth;
    return table;
}

void CleanedScans::removeEarlier() const
{
    for (std::int64_t scan = m_first; scan < m_end; ++scan)
        removeFile(pathOf(scan));
}

void CleanedScans::save(const CleanResult& result, const Progress& progress) const
{
    prepareFolder(m_folder);
    writeText(m_folder / cleanedScansMark,
              "Rangeloom removed what moved from these scans, and may replace them.\n");
    if (m_scans.stored) { // their file had the poses too
        std::string rows;
        for (const Pose& pose : m_scans.poses)
            rows += kittiPoseLine(pose);
        writeText(m_folder / posesName, rows);
    }
    std::atomic<std::int64_t> done = 0;
    parallelEach(m_end - m_first, [&](std::int64_t own) {
        progress.step("Writing the scans", double(done++), double(m_end - m_first));
        const std::int64_t scan = m_first + own;
        const Table table = storedTable(scan);
        if (table.rows != result.partition.parts[own].size())
            fail("the scan {} has changed since it was cleaned", m_scans.scanNames[scan]);
        const Table rows = staticRowsOf(table, result.partition.parts[own]);
        if (!m_scans.files.empty() && pathOf(scan).extension() == m_scans.files[scan].extension())
            writeInOwnLayout(pathOf(scan), rows);
        else
            writeCloudFile(pathOf(scan), rows);
    });
}

} // namespace rangeloom
