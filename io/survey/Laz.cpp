#include "io/survey/Laz.h"

#include "core/Limits.h"
#include "core/Parallel.h"
#include "core/Text.h"
#include "io/survey/LazInput.h"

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

class LazReader {
public:
    LazReader(const InputFile& file, const LasHeader& header)
        : m_bytes(tidiedLaz(file, header)), m_format(LasFormat::numbered(header.pointFormat)),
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

    std::unique_ptr<std::streambuf> m_bytes;
    std::istream m_stream{m_bytes.get()};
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
