// Point files of any format.
#pragma once

#include "core/PointCloud.h"
#include "io/clouds/CloudFormats.h"

namespace rangeloom {

// The point files in a folder, with numbers in their names ordered by value.
std::vector<Path> cloudsIn(const Path& folder);

// By its extension. Throws DataError if that, or the first bytes, are those of a format that is not read.
const CloudFormat& formatToRead(const InputFile& file);

// The file exactly as stored. Throws FileError.
Table readTable(const Path& path, const ReadOptions& options = {}, const Progress& progress = {});

// Writes a point file piece by piece, so that a map need not fit in memory.
class CloudWriter {
public:
    // These throw UsageError for an extension that is not written.
    static void check(const Path& path);
    static const CloudFormat& formatOf(const Path& path);

    // A note on the fields that the format has no place for, if there are any.
    static std::vector<std::string> losses(const Path& path, const std::vector<Field>& fields);

    // Every piece has the fields of `shape`, and all of them together `rows` rows.
    CloudWriter(const Path& path, const Table& shape, std::int64_t rows);
    void append(const Table& piece);
    void commit();

private:
    Table asStored(const Table& table) const;

    const CloudFormat& m_format;
    OutputFile m_file;
    std::int64_t m_rowsLeft;
};

// For a table that readTable() gave from a file of the same format: a .bin keeps all its values and their
// type.
void writeInOwnLayout(const Path& path, const Table& table);

// Returns CloudWriter::losses().
std::vector<std::string> writeCloudFile(const Path& path, const Table& table);

} // namespace rangeloom
