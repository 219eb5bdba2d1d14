// The text header of a PCD or PLY file, line by line.
#pragma once

#include "core/Limits.h"
#include "core/Text.h"
#include "io/files/InputFile.h"

namespace rangeloom {

class HeaderLines {
public:
    explicit HeaderLines(const InputFile& file) : m_file(file) { refuseUtf16(file.text(0, 2)); }

    // The words of the next line that has any, valid until the next call. Throws at the end of the
    // file, naming the keyword that should have ended the header.
    std::vector<std::string_view> next(std::string_view lastKeyword)
    {
        for (;;) {
            if (m_offset >= m_file.size())
                failAtEnd(lastKeyword);
            size_t end = 0;
            while ((end = m_text.find('\n', m_offset)) == std::string::npos &&
                   std::ssize(m_text) < m_file.size()) {
                if (std::ssize(m_text) >= limits::headerBytes && endsLinesWithCr())
                    failAtEnd(lastKeyword);
                if (std::ssize(m_text) >= limits::headerBytes)
                    fail("its header has no {} line within the limit of {}", lastKeyword,
                         bytesText(limits::headerBytes));
                m_text += m_file.text(std::ssize(m_text), 4096);
            }
            m_line = withoutByteOrderMark(std::string_view(m_text).substr(m_offset, end - m_offset));
            m_offset = end == std::string::npos ? m_file.size() : std::int64_t(end) + 1;
            ++m_number;
            if (auto found = words(m_line); !found.empty())
                return found;
        }
    }

    std::string_view line() const { return m_line; }
    std::int64_t number() const { return m_number; }
    std::int64_t offset() const { return m_offset; } // of the line after

    std::int64_t count(std::string_view word) const
    {
        const auto value = parseNumber<std::int64_t>(word);
        if (!value || *value < 0)
            fail("line {}: {} is not a count", m_number, excerpt(word));
        return *value;
    }

private:
    bool endsLinesWithCr() const
    {
        return m_text.find('\n') == std::string::npos && m_text.find('\r') != std::string::npos;
    }

    [[noreturn]] void failAtEnd(std::string_view lastKeyword) const
    {
        if (m_file.size() == 0)
            fail("it is empty");
        if (endsLinesWithCr())
            fail("its lines end in CR alone; save it with LF or CRLF line ends");
        fail("its header has no {} line", lastKeyword);
    }
    const InputFile& m_file;
    std::string m_text;
    std::string_view m_line;
    std::int64_t m_offset = 0, m_number = 0;
};

} // namespace rangeloom
