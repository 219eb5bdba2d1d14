// Point files of any format.
#pragma once

#include "core/PointCloud.h"
#include "io/clouds/CloudFormats.h"

namespace rangeloom {

// The files in a folder that have the extension of a cloud, in the order of filesInOrder().
std::vector<Path> cloudsIn(const Path& folder);

// Whether it has a cloud's extension and, if much else has that too, a cloud's first lines or header.
bool startsAsCloud(const Path& path);

// By its extension. Throws DataError if that, or the first bytes, are those of a format that is not read.
const CloudFormat& formatToRead(const InputFile& file);

// Unset unless the format is one of scans with poses, as E57 is. Throws FileError.
std::optional<StoredScans> openSurveyScans(const Path& path, const Progress& progress);

// The file exactly as stored; such scans as one cloud. Throws FileError.
Table readTable(const Path& path, const ReadOptions& options = {}, const Progress& progress = {});

// Whether colours and normals take the names that are usual in the format.
enum class FieldNaming { Usual, AsGiven };

// Writes a point file piece by piece, so that a map need not fit in memory.
class CloudWriter {
public:
    // These throw UsageError for an extension that is not written.
    static void check(const Path& path);
    static const CloudFormat& formatOf(const Path& path);

    // A note on the fields that the format has no place for, if there are any.
    static std::vector<std::string> losses(const Path& path, const std::vector<Field>& fields);

    // Every piece has the fields of `shape`, and all of them together `rows` rows.
    CloudWriter(const Path& path, const Table& shape, std::int64_t rows,
                FieldNaming naming = FieldNaming::Usual);
    void append(const Table& piece);
    std::vector<std::string> commit(); // returns notes on what it had to leave out

private:
    Table named(Table table) const;

    const CloudFormat& m_format;
    FieldNaming m_naming;
    OutputFile m_file;
    std::unique_ptr<RowWriter> m_rows;
    std::int64_t m_rowsLeft;
};

// For a table that readTable() gave from a file of the same format: a .bin keeps all its values and their
// type.
void writeInOwnLayout(const Path& path, const Table& table);

// Returns notes on what the format has no place for.
std::vector<std::string> writeCloudFile(const Path& path, const Table& table,
                                        FieldNaming naming = FieldNaming::Usual);

} // namespace rangeloom
