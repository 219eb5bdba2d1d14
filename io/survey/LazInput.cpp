#include "io/survey/LazInput.h"

#include "core/Text.h"
#include "io/files/Bytes.h"

namespace rangeloom {

namespace {

// No encoder starts a code with 32 ones, and LASzip's decoder reads outside its tables after them.
void checkCodeAt(const InputFile& file, std::int64_t offset)
{
    if (file.text(offset, 4) == "\xff\xff\xff\xff")
        fail("it is damaged at byte {}", offset);
}

// A chunk of the extended formats is its first point, a count, the size of each of its layers, and those.
void checkLayers(const InputFile& file, const LasHeader& header, std::int64_t end)
{
    constexpr int ofAnyPoint = 9;
    const LasFormat format = LasFormat::numbered(header.pointFormat);
    const std::int64_t layers = ofAnyPoint + format.hasColour + format.hasInfrared + format.hasWaveform +
                                header.recordBytes - format.recordBytes();
    for (std::int64_t offset = header.pointsOffset + 8, points = 0; points < header.points;) {
        const std::string sizes = file.text(offset + header.recordBytes, 4 * (1 + layers));
        ByteCursor cursor(sizes, "a chunk");
        points += cursor.number<std::uint32_t>();
        offset += header.recordBytes + std::ssize(sizes);
        for (std::int64_t layer = 0; layer < layers && offset <= end; ++layer) {
            const auto bytes = cursor.number<std::uint32_t>();
            if (bytes > 0)
                checkCodeAt(file, offset);
            offset += bytes;
        }
        if (offset > end)
            fail("it is damaged: a chunk claims to end at byte {}, and its points end at {}", offset, end);
    }
}

// The file with a header that has nothing but LASzip's own record, since a damaged one can crash that
// library.
class TidiedLaz : public std::streambuf {
public:
    TidiedLaz(const InputFile& file, const LasHeader& header) : m_file(file)
    {
        constexpr int minorAt = 25, sizeAt = 94, formatAt = 104, lengthAt = 105, countAt = 107,
                      longCountAt = 247;
        const bool isExtended = header.pointFormat >= firstExtendedLasFormat;
        const auto bytes = std::uint16_t(isExtended ? 375 : 227);
        m_head = paddedTo(minorAt - 1, "LASF") + char(1) + char(isExtended ? 4 : 2);
        m_head.resize(bytes);
        m_head.replace(sizeAt, formatAt - sizeAt,
                       packedNumbers(bytes, std::uint32_t(header.pointsOffset), std::uint32_t(1)));
        m_head[formatAt] = char(0x80 | header.pointFormat);
        storeUnaligned(&m_head[lengthAt], std::uint16_t(header.recordBytes));
        storeUnaligned(&m_head[isExtended ? longCountAt : countAt], std::uint32_t(header.points));
        m_head += bytesOfRecord({laszipUser, laszipRecordId, "", header.compression});
        if (std::ssize(m_head) > header.pointsOffset)
            fail("its header is too short for point format {}", header.pointFormat);
    }

private:
    std::int64_t place() const { return m_end - (egptr() - gptr()); }

    int_type underflow() override
    {
        constexpr std::int64_t bufferBytes = 1 << 16;
        m_buffer = m_end < std::ssize(m_head) ? m_head.substr(m_end) : m_file.text(m_end, bufferBytes);
        m_end += std::ssize(m_buffer);
        setg(m_buffer.data(), m_buffer.data(), m_buffer.data() + m_buffer.size());
        return m_buffer.empty() ? traits_type::eof() : traits_type::to_int_type(m_buffer[0]);
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override
    {
        if (from == std::ios::cur && offset == 0)
            return place();
        return seekpos(offset + (from == std::ios::beg   ? 0
                                 : from == std::ios::cur ? place()
                                                         : m_file.size()),
                       mode);
    }

    pos_type seekpos(pos_type position, std::ios::openmode) override
    {
        if (position < 0 || position > m_file.size())
            return -1;
        m_end = position;
        setg(nullptr, nullptr, nullptr);
        return position;
    }

    const InputFile& m_file;
    std::string m_head, m_buffer;
    std::int64_t m_end = 0; // of the buffer, in the file
};

} // namespace

void checkCompression(const InputFile& file, const LasHeader& header)
{
    enum Scheme { Pointwise = 1, Chunked, Layered };
    enum Item {
        Bytes10 = 0,
        Point10 = 6,
        Time,
        Colour,
        Wave,
        Point14,
        Colour14,
        Infrared14,
        Wave14,
        Bytes14
    };
    const LasFormat format = LasFormat::numbered(header.pointFormat);
    std::vector<int> expected{format.isExtended ? Point14 : Point10};
    const auto expect = [&](bool has, Item old, Item extended) {
        if (has)
            expected.push_back(format.isExtended ? extended : old);
    };
    expect(format.hasTime && !format.isExtended, Time, Time);
    expect(format.hasColour, Colour, format.hasInfrared ? Infrared14 : Colour14);
    expect(format.hasWaveform, Wave, Wave14);
    expect(header.recordBytes > format.recordBytes(), Bytes10, Bytes14);

    ByteCursor record(header.compression, "LASzip's record");
    const int scheme = record.number<std::uint16_t>();
    record.take(10); // the coder, its version, and options
    const auto chunkPoints = record.number<std::uint32_t>();
    record.take(16); // unused
    bool fits = (format.isExtended ? scheme == Layered : scheme == Pointwise || scheme == Chunked) &&
                (chunkPoints > 0 || scheme == Pointwise) && record.number<std::uint16_t>() == expected.size();
    int bytes = 0;
    for (size_t i = 0; fits && i < expected.size(); ++i) {
        fits = record.number<std::uint16_t>() == expected[i];
        bytes += record.number<std::uint16_t>();
        const int version = record.number<std::uint16_t>(), oldest = format.isExtended ? 3 : 1;
        fits &= version == oldest || (version == oldest + 1 && expected[i] != Wave);
    }
    if (!fits || bytes != header.recordBytes || !record.atEnd())
        fail("LASzip knows no such compression of point format {} with {} bytes", header.pointFormat,
             header.recordBytes);
    if (scheme != Layered) // the first chunk only: where the others start is itself compressed
        checkCodeAt(file, header.pointsOffset + (scheme == Chunked ? 8 : 0) + header.recordBytes);
    if (scheme == Pointwise)
        return;

    const auto numberAt = [&](std::int64_t offset) {
        return ByteCursor(file.text(offset, 8), "its table of chunks").number<std::int64_t>();
    };
    std::int64_t table = numberAt(header.pointsOffset);
    if (table == -1) // from a writer that could not go back
        table = numberAt(file.size() - 8);
    if (table < header.pointsOffset + 8 || table > file.size() - 8)
        fail("it is cut short: its table of chunks is at byte {}, and it has {}", table, file.size());
    const std::int64_t chunks = std::int64_t(std::uint64_t(numberAt(table)) >> 32); // after its version
    if (chunks > (table - header.pointsOffset) / header.recordBytes + 1 ||
        chunks * std::min<std::int64_t>(chunkPoints, header.points) < header.points)
        fail("it claims {} for {} points", counted(chunks, "chunk"), countText(header.points));
    checkCodeAt(file, table + 8);
    if (scheme == Layered)
        checkLayers(file, header, table);
}

std::unique_ptr<std::streambuf> tidiedLaz(const InputFile& file, const LasHeader& header)
{
    return std::make_unique<TidiedLaz>(file, header);
}

} // namespace rangeloom
