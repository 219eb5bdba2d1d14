#include "io/clouds/TextIndex.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Text.h"
#include "io/files/Bytes.h"

namespace rangeloom {

char lineEndOf(std::string_view start)
{
    return start.find('\n') == std::string_view::npos && start.find('\r') != std::string_view::npos ? '\r'
                                                                                                    : '\n';
}

TextIndex::TextIndex(const InputFile& file, Start start, HoldsRow holdsRow, const Progress& progress,
                     std::int64_t mostRows)
    : m_file(file), m_lineEnd(start.lineEnd), m_holdsRow(std::move(holdsRow)), m_nextLine(start.line)
{
    const SharedArray<char> window(std::min(limits::lineBytes, file.size()));
    for (std::int64_t offset = start.offset; offset < file.size() && m_rows < mostRows;) {
        progress.step("Counting the rows", double(offset), double(file.size()));
        std::string_view text(window.data(), std::min(window.size(), file.size() - offset));
        file.read(offset, window.data(), std::ssize(text));
        if (offset + std::ssize(text) < file.size())
            text = text.substr(0, text.rfind(m_lineEnd) + 1);
        if (text.empty())
            fail("line {} is longer than the limit of {}", m_nextLine, bytesText(limits::lineBytes));
        addPieces(text, offset);
        offset += std::ssize(text);
    }
}

void TextIndex::addPieces(std::string_view text, std::int64_t offset)
{
    constexpr size_t pieceBytes = 1 << 18;
    const size_t first = m_pieces.size();
    for (size_t at = 0, end = 0; at < text.size(); at = end) {
        end = std::min(text.find(m_lineEnd, at + pieceBytes), text.size() - 1) + 1;
        m_pieces.push_back({offset + std::int64_t(at), std::int64_t(end - at)});
    }
    parallelEach(std::int64_t(m_pieces.size() - first), [&](std::int64_t i) {
        Piece piece = m_pieces[first + i];
        for (std::string_view rest = text.substr(piece.offset - offset, piece.bytes); !rest.empty();
             ++piece.lines)
            piece.rows += m_holdsRow(takeLine(rest, m_lineEnd));
        m_pieces[first + i] = piece;
    });
    for (size_t i = first; i < m_pieces.size(); ++i) {
        m_pieces[i].firstRow = std::exchange(m_rows, m_rows + m_pieces[i].rows);
        m_pieces[i].firstLine = std::exchange(m_nextLine, m_nextLine + m_pieces[i].lines);
    }
}

void TextIndex::forEachRow(std::int64_t first, std::int64_t end, const TakeRow& take,
                           const Progress& progress) const
{
    const auto from =
        std::ranges::partition_point(m_pieces, [&](const Piece& p) { return p.firstRow + p.rows <= first; });
    const std::int64_t count =
        std::partition_point(from, m_pieces.end(), [&](const Piece& p) { return p.firstRow < end; }) - from;
    std::vector<std::string> errors(count);
    std::atomic<std::int64_t> done = 0, failedPiece = count;
    parallelEach(count, [&](std::int64_t i) {
        progress.step("Reading", double(done++), double(count));
        if (i > failedPiece)
            return;
        const Piece& piece = from[i];
        const Bytes text = readBytes(m_file, piece.offset, piece.bytes);
        const std::int64_t last = std::min(end, piece.firstRow + piece.rows);
        std::int64_t lineNumber = piece.firstLine;
        try {
            std::string_view rest = text.view;
            for (std::int64_t row = piece.firstRow; row < last; ++lineNumber) {
                if (rest.empty())
                    fail("the file changed while it was being read");
                if (const std::string_view line = takeLine(rest, m_lineEnd);
                    m_holdsRow(line) && row++ >= first)
                    take(row - 1, line);
            }
        } catch (const DataError& error) {
            errors[i] = fmt::format("line {}: {}", lineNumber, error.what());
            failedPiece = i;
        }
    });
    for (const std::string& error : errors) {
        if (!error.empty())
            throw DataError(error);
    }
}

} // namespace rangeloom
