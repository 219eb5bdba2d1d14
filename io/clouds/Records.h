// The rows of a point file, which PCD, PLY and .bin all store alike: field after field, point after point.
// Fields named "_" are padding, which is read past and left out.
#pragma once

#include "core/Table.h"
#include "core/Text.h"
#include "io/files/InputFile.h"
#include "io/files/OutputFile.h"
#include "rangeloom/Cloud.h"
#include "rangeloom/Progress.h"

#include <bit>
#include <cmath>
#include <limits>

namespace rangeloom {

static_assert(std::endian::native == std::endian::little, "the formats are read and written in place");

struct RecordLayout {
    std::vector<Field> fields; // their shapes, with no rows
    std::int64_t rows = 0;
    std::int64_t offset = 0;    // of the first row in the file
    std::int64_t firstLine = 1; // its line number, for text

    std::int64_t rowBytes() const;
    std::int64_t rowValues() const;

    // Throws where the rows or the fields are past the limits.
    void checkLimits() const;

    // The fields with room for the rows; padding gets none.
    std::vector<Field> allocate() const;
};

inline bool isPadding(const Field& field)
{
    return field.name == "_" || field.count == 0;
}

// Copies a value from each of `rows` places to as many others.
void copyStrided(std::byte* to, std::int64_t toStride, const std::byte* from, std::int64_t fromStride,
                 std::int64_t bytes, std::int64_t rows);

// Fills `rows` rows of a field, from its row `first` on, with the values that lie `stride` bytes apart.
void takeColumn(const Field& field, std::int64_t first, std::int64_t rows, const void* from,
                std::int64_t stride, std::endian order = std::endian::little);

Table tableOf(std::vector<Field> fields, std::int64_t rows);

// The bytes stay valid until the thread calls this again.
std::string_view readForSplitting(const InputFile& file, std::int64_t offset, std::int64_t bytes);

// Throws unless the file has all the rows, and they are within the limits.
void checkBinaryRecords(const InputFile& file, const RecordLayout& layout);

// Reads the rows from `first` up to `end` into `fields`, from their row `to` on. There is one for each of the
// layout's, and those without storage are passed over. Any thread may call it.
void readBinaryRows(const InputFile& file, const RecordLayout& layout, std::endian order, std::int64_t first,
                    std::int64_t end, const std::vector<Field>& fields, std::int64_t to);

// How many rows to read at a time, so that they stay in the cache until they have been split into fields.
std::int64_t rowsPerRead(const RecordLayout& layout);

Table readBinaryRecords(const InputFile& file, const RecordLayout& layout, std::endian order,
                        const Progress& progress);

// Stores a word as a T, also where from_chars would not: "+1", "12.0" for an integer, or 1e-50 for a float.
template <class T>
bool parseStoredNumber(std::string_view word, T& to)
{
    if (const auto exact = parseNumber<T>(word))
        return to = *exact, true;
    const std::optional<double> value = parseNumber<double>(word);
    if (!value)
        return false;
    if constexpr (std::is_integral_v<T>) {
        using Range = std::numeric_limits<T>;
        if (*value != std::floor(*value) || *value < double(Range::min()) ||
            *value >= double(Range::max()) + 1)
            return false;
    }
    return to = T(*value), true;
}

// The named rows; -1 gives an empty one. Only the parts of the file that hold them are read.
Table gatherBinaryRecords(const InputFile& file, const RecordLayout& layout, std::endian order,
                          const SharedArray<std::int32_t>& rows);

// Where the points of a binary file lie, so that they can be read in any order.
struct BinaryPoints {
    RecordLayout layout;
    std::endian order = std::endian::little;
    Table table = {}; // all but the rows and the fields
};

enum class AfterRows { Nothing, Anything };

Table readTextRecords(const InputFile& file, const RecordLayout& layout, AfterRows after,
                      const Progress& progress);

void writeBinaryRecords(OutputFile& file, const Table& table);

// Writes the rows of a file, piece by piece, after its header.
class RowWriter {
public:
    virtual ~RowWriter() = default;
    virtual void append(const Table& piece) = 0;
    virtual std::vector<std::string> finish() { return {}; } // returns notes for the user
};

} // namespace rangeloom
