#include "io/clouds/StreamedCloud.h"

#include "core/NoteList.h"
#include "core/Parallel.h"
#include "io/clouds/CloudFile.h"
#include "io/clouds/Labels.h"

namespace rangeloom {

std::shared_ptr<const StreamedCloud> StreamedCloud::open(const Path& path, const ReadOptions& options)
{
    return withFile(path, [&]() -> std::shared_ptr<const StreamedCloud> {
        auto file = std::make_unique<InputFile>(path);
        const CloudFormat& format = formatToRead(*file);
        constexpr std::int64_t fewestBytes = 3 * fewestPoints; // a coordinate takes a byte at least
        std::optional<BinaryPoints> points =
            format.locate && file->size() >= fewestBytes ? format.locate(*file, options) : std::nullopt;
        if (!points || points->layout.rows < fewestPoints)
            return nullptr;
        return std::make_shared<StreamedCloud>(std::move(file), std::move(*points), options.labels);
    });
}

StreamedCloud::StreamedCloud(std::unique_ptr<InputFile> file, BinaryPoints points, Path labels)
    : m_file(std::move(file)), m_points(std::move(points)), m_labels(std::move(labels))
{
    checkBinaryRecords(*m_file, m_points.layout);
    m_shape.origin = findOrigin();
    m_shape = gather(SharedArray<std::int32_t>(0));
}

std::vector<Field> StreamedCloud::coordinateBuffers(std::int64_t rows) const
{
    std::vector<Field> buffers = m_points.layout.fields;
    tableOf(buffers, 0).coordinates(); // throws if one is missing
    for (const char* axis : {"x", "y", "z"}) {
        Field& field = buffers[findField(buffers, axis) - buffers.data()];
        field = field.withRows(rows);
    }
    return buffers;
}

Table StreamedCloud::readCoordinates(std::int64_t first, std::int64_t end,
                                     const std::vector<Field>& buffers) const
{
    parallelChunks(end - first, rowsPerRead(m_points.layout), [&](std::int64_t from, std::int64_t to) {
        readBinaryRows(*m_file, m_points.layout, m_points.order, first + from, first + to, buffers, from);
    });
    Table table{end - first};
    std::copy_if(buffers.begin(), buffers.end(), std::back_inserter(table.fields),
                 [](const Field& field) { return field.storage != nullptr; });
    return table;
}

glm::dvec3 StreamedCloud::findOrigin()
{
    constexpr std::int64_t rowsAtOnce = 1024;
    const std::vector<Field> buffers = coordinateBuffers(rowsAtOnce);
    return originOf(size(), [&](std::int64_t begin, std::int64_t end) {
        std::optional<glm::dvec3> point;
        for (; begin < end && !point; begin += rowsAtOnce) {
            const Table rows = readCoordinates(begin, std::min(end, begin + rowsAtOnce), buffers);
            point = firstUsablePoint(rows, 0, rows.rows);
        }
        m_hasValidPoints |= point.has_value();
        return point;
    });
}

void StreamedCloud::forEachPiece(const std::function<void(const PointCloud&, std::int64_t)>& use,
                                 const Progress& progress) const
{
    const std::vector<Field> buffers = coordinateBuffers(piecePoints);
    for (std::int64_t first = 0; first < size(); first += piecePoints) {
        progress.step("Reading", double(first), double(size()));
        use(PointCloud::fromTable(readCoordinates(first, std::min(size(), first + piecePoints), buffers),
                                  m_shape.origin),
            first);
    }
}

PointCloud StreamedCloud::gather(const SharedArray<std::int32_t>& indices) const
{
    Table table = m_points.table;
    table.rows = indices.size();
    table.gridWidth = 0;
    table.fields = gatherBinaryRecords(*m_file, m_points.layout, m_points.order, indices).fields;
    PointCloud cloud = PointCloud::fromTable(std::move(table), m_shape.origin);
    append(cloud.notes, addLabels(cloud.fields, size(), m_file->path(), m_labels, indices));
    return cloud;
}

} // namespace rangeloom
