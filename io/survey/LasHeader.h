// The header of a LAS or LAZ file, with the records that say what its points mean.
#pragma once

#include "core/LasFrame.h"
#include "io/files/InputFile.h"
#include "io/survey/LasLayout.h"

namespace rangeloom {

constexpr std::uint16_t lasStandardGpsTimeBit = 1, lasWktBit = 16; // of the header's "global encoding"
constexpr const char* lasSpecificationUser = "LASF_Spec";
constexpr std::uint16_t extraBytesRecordId = 4;

constexpr const char* laszipUser = "laszip encoded";
constexpr std::uint16_t laszipRecordId = 22204;

// As a variable-length record stands in a file.
std::string bytesOfRecord(const LasRecord& record);

struct LasHeader {
    LasFrame frame;
    int pointFormat = 0, recordBytes = 0;
    std::int64_t points = 0, pointsOffset = 0;
    bool isCompressed = false, declaresUnits = false;
    std::vector<LasValue> values = {}; // but for the coordinates
    std::vector<std::string> notes = {};
    std::string compression = {}; // the data of LASzip's own record
};

// Throws DataError, also for coordinates in degrees.
LasHeader readLasHeader(const InputFile& file);

} // namespace rangeloom
