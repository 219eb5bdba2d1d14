#include "io/survey/LasHeader.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "io/clouds/Degrees.h"
#include "io/files/Bytes.h"
#include "io/survey/LasUnits.h"

#include <glm/common.hpp>

namespace rangeloom {
namespace {

// A run of variable-length records. The extended ones, after the points, have 64 bits for their length.
struct RecordRun {
    std::int64_t offset = 0, end = 0, count = 0;
    bool isExtended = false;
};

// Keeps those of the coordinate system, the extra bytes and the compression. Others may be huge.
void readLasRecords(const InputFile& file, RecordRun run, LasHeader& header, std::string& descriptors)
{
    constexpr std::int64_t mostRecords = 65'535, mostKeptBytes = limits::headerBytes / 4;
    const std::int64_t headBytes = run.isExtended ? 60 : 54;
    if (run.count > mostRecords)
        fail("it claims {} records, past the limit of {}", countText(run.count), countText(mostRecords));
    std::int64_t keptBytes = 0;
    for (; run.count > 0 && run.offset + headBytes <= run.end; --run.count) { // some writers count too many
        const std::string head = file.text(run.offset, headBytes);
        ByteCursor cursor(head, "a record");
        cursor.take(2);
        LasRecord record{std::string(cursor.paddedText(16)), cursor.number<std::uint16_t>()};
        const std::int64_t bytes = run.isExtended ? cursor.size64() : cursor.number<std::uint16_t>();
        record.description = cursor.paddedText(32);
        run.offset += headBytes;
        if (bytes > run.end - run.offset)
            fail("its record {} {} claims {} bytes, where {} are left", excerpt(record.user), record.id,
                 bytes, run.end - run.offset);
        const bool isOfSystem =
            record.user == "LASF_Projection" || (record.user == "liblas" && holdsWkt(record));
        if (isOfSystem || (record.user == lasSpecificationUser && record.id == extraBytesRecordId)) {
            if ((keptBytes += headBytes + bytes) > mostKeptBytes || (isOfSystem && bytes > UINT16_MAX))
                fail("the records of its coordinate system and extra bytes are past the limits of 64 KiB "
                     "each and {} in all",
                     bytesText(mostKeptBytes));
            record.data = file.text(run.offset, bytes);
            if (isOfSystem)
                header.frame.coordinateSystem.push_back(record);
            else
                descriptors += record.data;
        }
        if (record.user == laszipUser && record.id == laszipRecordId && !run.isExtended)
            header.compression = file.text(run.offset, bytes);
        run.offset += bytes;
    }
}

// `reach` is the greatest x or y that the header gives, either way from zero.
void settleUnits(LasHeader& header, PreferredRecords preferred, double reach)
{
    constexpr double fullTurnDeg = 360;
    const DeclaredUnits units = declaredUnits(header.frame.coordinateSystem, preferred);
    if (units.areDegrees && reach <= fullTurnDeg)
        refuseDegrees("its coordinate system is geographic");
    if (units.areDegrees) {
        header.notes.emplace_back(
            "its coordinate system is in degrees, which its coordinates cannot be; they are taken as metres");
        return;
    }
    constexpr double finestLengthStep = 2e-6, leastStepRatio = 500; // a step of 1e-7 degrees is about 1 cm
    const glm::dvec3 step = glm::abs(header.frame.scale);
    if (!units.horizontal && reach <= fullTurnDeg && step.x < finestLengthStep &&
        step.z > leastStepRatio * step.x)
        refuseDegrees(fmt::format("x and y have steps of {:g}, and z of {:g}", step.x, step.z));
    header.declaresUnits = units.horizontal.has_value();
    header.frame.unit = units.horizontal.value_or(LengthUnit());
    header.frame.heightUnit = units.vertical.value_or(header.frame.unit);
}

void checkGrid(const LasFrame& frame)
{
    for (int axis = 0; axis < 3; ++axis) {
        if (!(std::abs(frame.scale[axis]) > 0 && std::abs(frame.scale[axis]) < limits::distanceM &&
              std::abs(frame.offset[axis]) < INFINITY))
            fail("its {} has the scale {} and the offset {}", "xyz"[axis], frame.scale[axis],
                 frame.offset[axis]);
    }
}

} // namespace

std::string bytesOfRecord(const LasRecord& record)
{
    return std::string(2, '\0') + paddedTo(16, record.user) +
           packedNumbers(record.id, std::uint16_t(record.data.size())) + paddedTo(32, record.description) +
           record.data;
}

LasHeader readLasHeader(const InputFile& file)
{
    constexpr std::int64_t oldestBytes = 227, newestBytes = 375;
    constexpr int compressionBits = 0xC0;
    const std::string bytes = file.text(0, newestBytes);
    if (!bytes.starts_with("LASF"))
        fail("it does not start with LASF, as a LAS file does");
    ByteCursor cursor(bytes, "its LAS header");
    LasHeader header;
    LasFrame& frame = header.frame;
    cursor.take(6);
    const auto encoding = cursor.number<std::uint16_t>();
    cursor.take(16);
    const int major = cursor.number<std::uint8_t>();
    frame.minorVersion = cursor.number<std::uint8_t>();
    if (major != 1 || frame.minorVersion > 4)
        fail("it is LAS {}.{}, and Rangeloom reads 1.0 to 1.4", major, frame.minorVersion);
    frame.hasStandardGpsTime = frame.minorVersion >= 2 && (encoding & lasStandardGpsTimeBit);
    cursor.take(68); // who wrote it, and when
    const std::int64_t headerBytes = cursor.number<std::uint16_t>();
    header.pointsOffset = cursor.number<std::uint32_t>();
    const RecordRun records{headerBytes, header.pointsOffset, cursor.number<std::uint32_t>()};
    const int formatByte = cursor.number<std::uint8_t>();
    header.pointFormat = formatByte & ~compressionBits;
    header.isCompressed = formatByte & compressionBits;
    header.recordBytes = cursor.number<std::uint16_t>();
    header.points = cursor.number<std::uint32_t>();
    cursor.take(20); // the points of each return
    for (glm::dvec3* vector : {&frame.scale, &frame.offset})
        *vector = loadUnaligned<glm::dvec3>(cursor.take(sizeof(glm::dvec3)).data());
    double reach = 0;
    for (int i = 0; i < 4; ++i)
        reach = std::max(reach, std::abs(cursor.number<double>()));
    RecordRun extended{.end = file.size(), .isExtended = true};
    if (frame.minorVersion == 4 && headerBytes >= newestBytes) {
        cursor.take(24); // the bounds of z, and where the waveforms are
        extended.offset = cursor.size64();
        extended.count = cursor.number<std::uint32_t>();
        if (const std::int64_t points = cursor.size64(); points > 0)
            header.points = points;
    }

    if (headerBytes < oldestBytes || header.pointsOffset < headerBytes || header.pointsOffset > file.size())
        fail(
            "it is cut short or damaged: its header has {} bytes, its points start at byte {}, and it has {}",
            headerBytes, header.pointsOffset, file.size());
    if (header.pointFormat > lastLasFormat)
        fail("it has point format {}, and LAS has 0 to {}", header.pointFormat, lastLasFormat);
    const LasFormat format = LasFormat::numbered(header.pointFormat);
    if (header.recordBytes < format.recordBytes())
        fail("its points have {} bytes each, and point format {} needs {}", header.recordBytes,
             header.pointFormat, format.recordBytes());
    checkGrid(frame);
    std::string descriptors;
    readLasRecords(file, records, header, descriptors);
    if (extended.offset >= header.pointsOffset)
        readLasRecords(file, extended, header, descriptors);
    const std::int64_t pointsEnd = extended.count > 0 && extended.offset >= header.pointsOffset
                                       ? std::min(extended.offset, file.size())
                                       : file.size();
    if (const std::int64_t held = (pointsEnd - header.pointsOffset) / header.recordBytes;
        !header.isCompressed && held < header.points)
        fail("it is cut short: the header promises {} points, and it holds {}", countText(header.points),
             countText(held));
    else if (!header.isCompressed && header.points == 0 && held > 0)
        fail("its header says that it has no points, yet it has room for {}; it was not written to the end",
             countText(held));
    else if (!header.isCompressed && held > header.points && !format.hasWaveform)
        header.notes.push_back(
            fmt::format("its header promises {} points, which are read, and it has room for {}",
                        countText(header.points), countText(held)));
    header.values = format.values();
    for (const LasValue& value : parseExtraBytes(descriptors, format.recordBytes(), header.recordBytes))
        header.values.push_back(value);
    settleUnits(header, encoding & lasWktBit ? PreferredRecords::Wkt : PreferredRecords::GeoTiff, reach);
    return header;
}

} // namespace rangeloom
