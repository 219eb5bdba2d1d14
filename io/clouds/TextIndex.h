// The rows of a text file, found in one pass so that any run of them can then be parsed on all cores. Only
// the places of its pieces are kept.
#pragma once

#include "io/files/InputFile.h"
#include "rangeloom/Progress.h"

namespace rangeloom {

// A line feed; or a carriage return, for a text that starts so and has no line feed.
char lineEndOf(std::string_view start);

class TextIndex {
public:
    using HoldsRow = std::function<bool(std::string_view line)>;
    using TakeRow = std::function<void(std::int64_t row, std::string_view line)>;

    struct Start {
        std::int64_t offset = 0, line = 1;
        char lineEnd = '\n';
    };

    // It stops looking soon after `mostRows`. Any thread may call `holdsRow`.
    TextIndex(const InputFile& file, Start start, HoldsRow holdsRow, const Progress& progress,
              std::int64_t mostRows = INT64_MAX);

    std::int64_t rows() const { return m_rows; }

    // Calls `take` on any thread, in no order. The earliest row's DataError is thrown, with its line number.
    void forEachRow(std::int64_t first, std::int64_t end, const TakeRow& take,
                    const Progress& progress = {}) const;

private:
    struct Piece {
        std::int64_t offset, bytes;
        std::int64_t rows = 0, lines = 0, firstRow = 0, firstLine = 0;
    };

    void addPieces(std::string_view text, std::int64_t offset);

    const InputFile& m_file;
    char m_lineEnd;
    HoldsRow m_holdsRow;
    std::vector<Piece> m_pieces;
    std::int64_t m_rows = 0, m_nextLine;
};

} // namespace rangeloom
