// Point files of any format.
#pragma once

#include "core/PointCloud.h"
#include "core/Progress.h"
#include "io/OutputFile.h"

namespace rl {

struct ReadOptions {
    std::optional<int> binFloats = {};
    Path labels = {}; // a file or a folder; when empty, labels are looked for beside the scan
    bool findLabels = true;
    bool labelsMustFit = false; // otherwise, found labels that do not are left out with a note
};

bool isCloudPath(const Path& path);

// The point files in a folder, with numbers in their names ordered by value.
std::vector<Path> cloudsIn(const Path& folder);

// The file as stored, with its labels. Throws FileError.
Table readTable(const Path& path, const ReadOptions& options = {}, const Progress& progress = {});

inline PointCloud readCloud(const Path& path, const ReadOptions& options = {}, const Progress& progress = {})
{
    return PointCloud::fromTable(readTable(path, options, progress));
}

// Writes a .pcd, .ply or .bin piece by piece, so that a map need not fit in memory.
class CloudWriter {
public:
    // Throws UsageError for any other ending.
    static void checkEnding(const Path& path);

    // A note on the fields that the format has no place for, if there are any.
    static std::vector<std::string> losses(const Path& path, const std::vector<Field>& fields);

    // Every piece has the fields of `shape`, and all of them together `rows` rows.
    CloudWriter(const Path& path, const Table& shape, std::int64_t rows);
    void append(const Table& piece);
    void commit();

private:
    Table asStored(const Table& table) const;

    OutputFile m_file;
    std::int64_t m_rowsLeft;
};

void writeCloud(const Path& path, const Table& table);

} // namespace rl
