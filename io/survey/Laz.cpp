#include "io/survey/Laz.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Text.h"
#include "io/files/Bytes.h"

#if RANGELOOM_HAS_LASZIP
#include <laszip/laszip_api.h>
#endif

namespace rangeloom {

bool canReadLaz()
{
    return RANGELOOM_HAS_LASZIP;
}

void checkLaz(const InputFile& file, const LasHeader& header)
{
    if (!canReadLaz())
        fail("it is LAZ, and this Rangeloom was built without the library LASzip. Convert it with \"laszip "
             "-i in.laz -o "
             "out.las\" or \"pdal translate in.laz out.las\"; or, after pip install \"laspy[lazrs,cli]\", "
             "with "
             "\"laspy decompress in.laz\"");
    if (header.points > std::max(limits::smallBytes, limits::swelling * file.size()) / header.recordBytes)
        fail("it claims {} points, which is past the limit of {} times its size", countText(header.points),
             limits::swelling);
}

#if RANGELOOM_HAS_LASZIP
namespace {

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
        for (std::int64_t layer = 0; layer < layers; ++layer)
            offset += cursor.number<std::uint32_t>();
        if (offset > end)
            fail("it is damaged: a chunk claims to end at byte {}, and its points end at {}", offset, end);
    }
}

// LASzip believes what it is told: the items of a point, and the size of the table of chunks.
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
        fits &=
            (record.number<std::uint16_t>() > 2) == format.isExtended || expected[i] == Wave; // its version
    }
    if (!fits || bytes != header.recordBytes || !record.atEnd())
        fail("its compression is not one of point format {} with {} bytes", header.pointFormat,
             header.recordBytes);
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
    if (scheme == Layered)
        checkLayers(file, header, table);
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

class LazReader {
public:
    LazReader(const InputFile& file, const LasHeader& header)
        : m_bytes(file, header), m_format(LasFormat::numbered(header.pointFormat)),
          m_extraBytes(header.recordBytes - m_format.recordBytes())
    {
        laszip_POINTER handle = nullptr;
        if (laszip_create(&handle) != 0)
            throw std::bad_alloc();
        m_handle.reset(handle);
        laszip_BOOL isCompressed = 0;
        check(laszip_open_reader_stream(handle, m_stream, &isCompressed));
        check(laszip_get_point_pointer(handle, &m_point));
        if (m_point->num_extra_bytes != m_extraBytes)
            fail("its header and its compression disagree on the size of a point");
    }

    void seek(std::int64_t point) { check(laszip_seek_point(m_handle.get(), point)); }

    // Appends the next point's record.
    void read(std::string& records)
    {
        check(laszip_read_point(m_handle.get()));
        const laszip_point& p = *m_point;
        const auto put = [&](const auto&... values) {
            (records.append(reinterpret_cast<const char*>(&values), sizeof(values)), ...);
        };
        const int flags = p.scan_direction_flag << 6 | p.edge_of_flight_line << 7;
        const int classFlags = p.synthetic_flag | p.keypoint_flag << 1 | p.withheld_flag << 2;
        put(p.X, p.Y, p.Z, p.intensity);
        if (m_format.isExtended)
            put(std::uint8_t(p.extended_return_number | p.extended_number_of_returns << 4),
                std::uint8_t(p.extended_classification_flags | p.extended_scanner_channel << 4 | flags),
                p.extended_classification, p.user_data, p.extended_scan_angle);
        else
            put(std::uint8_t(p.return_number | p.number_of_returns << 3 | flags),
                std::uint8_t(p.classification | classFlags << 5), p.scan_angle_rank, p.user_data);
        put(p.point_source_ID);
        if (m_format.hasTime)
            put(p.gps_time);
        if (m_format.hasColour)
            put(p.rgb[0], p.rgb[1], p.rgb[2]);
        if (m_format.hasInfrared)
            put(p.rgb[3]);
        if (m_format.hasWaveform)
            put(p.wave_packet);
        if (m_extraBytes > 0)
            records.append(reinterpret_cast<const char*>(p.extra_bytes), m_extraBytes);
    }

private:
    struct Close {
        void operator()(void* handle) const
        {
            laszip_close_reader(handle);
            laszip_destroy(handle);
        }
    };

    void check(int status) const
    {
        if (laszip_CHAR* error = nullptr; status != 0 && laszip_get_error(m_handle.get(), &error) == 0)
            fail("it is cut short or damaged (LASzip: {})", printable(error));
    }

    TidiedLaz m_bytes;
    std::istream m_stream{&m_bytes};
    LasFormat m_format;
    int m_extraBytes;
    std::unique_ptr<void, Close> m_handle;
    laszip_point* m_point = nullptr;
};

} // namespace
#endif

void unpackLaz([[maybe_unused]] const InputFile& file, [[maybe_unused]] const LasHeader& header,
               [[maybe_unused]] std::int64_t batchRows,
               [[maybe_unused]] const std::function<void(std::int64_t, std::string_view)>& take)
{
#if RANGELOOM_HAS_LASZIP
    if (header.points > 0)
        checkCompression(file, header);
    constexpr std::int64_t usualChunk = 50'000; // points that are compressed together
    const std::int64_t share = (header.points / usualChunk / threadCount() + 1) * usualChunk;
    parallelChunks(header.points, share, [&](std::int64_t first, std::int64_t end) {
        LazReader reader(file, header);
        if (first > 0)
            reader.seek(first);
        for (std::string records; first < end; first += batchRows) {
            records.clear();
            for (std::int64_t i = first; i < std::min(end, first + batchRows); ++i)
                reader.read(records);
            take(first, records);
        }
    });
#endif
}

} // namespace rangeloom
