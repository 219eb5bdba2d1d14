// A large binary point file that is read piece by piece, as often as it is needed, and never held in memory.
// Its points have the same bits as those of the file read whole.
#pragma once

#include "core/PointCloud.h"
#include "io/clouds/Records.h"

namespace rangeloom {

class StreamedCloud {
public:
    // A smaller file may be a sweep, and is quicker read once.
    static constexpr std::int64_t fewestPoints = 1 << 22;
    static constexpr std::int64_t piecePoints = 1 << 20;

    // Null for a file that has fewer, or that can only be read from its start. Throws FileError, as all the
    // rest do.
    static std::shared_ptr<const StreamedCloud> open(const Path& path, const ReadOptions& options);

    StreamedCloud(std::unique_ptr<InputFile> file, BinaryPoints points, Path labels);

    std::int64_t size() const { return m_points.layout.rows; }
    bool hasValidPoints() const { return m_hasValidPoints; }

    // A cloud of no points, with the file's origin, viewpoint, notes and fields, labels included.
    const PointCloud& shape() const { return m_shape; }

    // Calls `use(piece, first)` with the coordinates of each piece in turn. The next overwrites them.
    void forEachPiece(const std::function<void(const PointCloud&, std::int64_t)>& use,
                      const Progress& progress) const;

    // The named points with their fields; -1 gives an empty one.
    PointCloud gather(const SharedArray<std::int32_t>& indices) const;

private:
    // One for each of the file's fields, of which only x, y and z have storage.
    std::vector<Field> coordinateBuffers(std::int64_t rows) const;
    Table readCoordinates(std::int64_t first, std::int64_t end, const std::vector<Field>& buffers) const;
    glm::dvec3 findOrigin();

    std::unique_ptr<InputFile> m_file;
    BinaryPoints m_points;
    Path m_labels;
    PointCloud m_shape;
    bool m_hasValidPoints = false;
};

} // namespace rangeloom
