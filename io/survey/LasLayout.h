// Where each value lies in the records of LAS's point formats 0 to 10, and in their extra bytes.
#pragma once

#include "core/Field.h"

namespace rangeloom {

constexpr int lasCoordinateBytes = 12; // each record starts with x, y and z, as int32
constexpr int firstExtendedLasFormat = 6, lastLasFormat = 10;

struct LasValue {
    std::string name;
    int offset = 0;
    Scalar type = {};
    int firstBit = 0, bits = 0;  // of a value that shares a byte with others; else 0
    int count = 1;               // more for extra bytes that are an array
    double scale = 1, shift = 0; // what is stored is multiplied by the first, and the second is added

    bool isScaled() const { return scale != 1 || shift != 0; }
    int end() const { return offset + type.bytes * count; }
};

// Which groups of values a point format has.
struct LasFormat {
    bool isExtended = false, hasTime = false, hasColour = false, hasInfrared = false, hasWaveform = false;

    static LasFormat numbered(int number);
    int smallestNumber() const; // of the formats that have at least these

    std::vector<LasValue> values() const; // after the coordinates, in the order of their bytes
    int recordBytes() const { return values().back().end(); }
};

// The values from byte `first` of a record up to `end`, as the "extra bytes" records describe them. Bytes
// that those leave out are the value extra_bytes.
std::vector<LasValue> parseExtraBytes(std::string_view descriptors, int first, int end);

// The descriptor of one number.
std::string extraBytesDescriptor(const LasValue& value);

} // namespace rangeloom
