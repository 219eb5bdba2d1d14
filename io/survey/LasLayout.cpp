#include "io/survey/LasLayout.h"

#include "core/Text.h"
#include "io/files/Bytes.h"

#include <cmath>

namespace rangeloom {
namespace {

constexpr size_t descriptorBytes = 192, descriptorNameBytes = 32;

// By their numbers in a descriptor, from 1.
constexpr std::array<Scalar, 10> extraTypes{
    {{'U', 1}, {'I', 1}, {'U', 2}, {'I', 2}, {'U', 4}, {'I', 4}, {'U', 8}, {'I', 8}, {'F', 4}, {'F', 8}}};

// One value; or several, for an array whose members are scaled.
std::vector<LasValue> parseDescriptor(std::string_view bytes, int offset)
{
    constexpr int scaleBit = 8, shiftBit = 16, typesAt = 2, scalesAt = 112, shiftsAt = 136;
    ByteCursor cursor(bytes.substr(typesAt), "an extra bytes record");
    const int type = cursor.number<std::uint8_t>(), options = cursor.number<std::uint8_t>();
    LasValue value{printable(cursor.paddedText(descriptorNameBytes)), offset, Scalar::of<std::uint8_t>()};
    if (value.name.empty() || value.name == "_")
        value.name = "extra_bytes";
    if (type > 3 * std::ssize(extraTypes))
        return {};
    value.count = type == 0 ? options : (type - 1) / int(extraTypes.size()) + 1;
    if (type == 0)
        return {value};
    value.type = extraTypes[(type - 1) % extraTypes.size()];
    if ((options & (scaleBit | shiftBit)) == 0)
        return {value};
    std::vector<LasValue> members;
    for (int i = 0; i < value.count; ++i) {
        const auto numberAt = [&](int first) {
            return loadUnaligned<double>(&bytes[first + i * sizeof(double)]);
        };
        members.push_back({.name = value.count == 1 ? value.name : fmt::format("{}_{}", value.name, i),
                           .offset = offset + i * value.type.bytes,
                           .type = value.type,
                           .scale = options & scaleBit ? numberAt(scalesAt) : 1,
                           .shift = options & shiftBit ? numberAt(shiftsAt) : 0});
    }
    return members;
}

} // namespace

LasFormat LasFormat::numbered(int number)
{
    const auto isOneOf = [&](std::initializer_list<int> numbers) {
        return std::ranges::count(numbers, number) > 0;
    };
    return {number >= firstExtendedLasFormat, !isOneOf({0, 2}), isOneOf({2, 3, 5, 7, 8, 10}),
            isOneOf({8, 10}), isOneOf({4, 5, 9, 10})};
}

int LasFormat::smallestNumber() const
{
    for (int number = 0; number < lastLasFormat; ++number) {
        const LasFormat other = numbered(number);
        if (other.isExtended >= isExtended && other.hasTime >= hasTime && other.hasColour >= hasColour &&
            other.hasInfrared >= hasInfrared && other.hasWaveform >= hasWaveform)
            return number;
    }
    return lastLasFormat;
}

std::vector<LasValue> LasFormat::values() const
{
    constexpr Scalar u8{'U', 1}, u16{'U', 2}, f32{'F', 4};
    std::vector<LasValue> values{{"intensity", lasCoordinateBytes, u16}};
    const auto add = [&](std::initializer_list<const char*> names, Scalar type) {
        for (const char* name : names)
            values.push_back({name, values.back().end(), type});
    };
    const auto addByteOf = [&](std::initializer_list<std::pair<const char*, int>> parts) {
        const int offset = values.back().end();
        int firstBit = 0;
        for (const auto& [name, bits] : parts)
            values.push_back({name, offset, u8, std::exchange(firstBit, firstBit + bits), bits});
    };
    if (isExtended) {
        addByteOf({{"return_number", 4}, {"number_of_returns", 4}});
        addByteOf({{"synthetic", 1},
                   {"key_point", 1},
                   {"withheld", 1},
                   {"overlap", 1},
                   {"scanner_channel", 2},
                   {"scan_direction_flag", 1},
                   {"edge_of_flight_line", 1}});
        add({"classification", "user_data"}, u8);
        add({"scan_angle"}, {'I', 2});
    } else {
        addByteOf({{"return_number", 3},
                   {"number_of_returns", 3},
                   {"scan_direction_flag", 1},
                   {"edge_of_flight_line", 1}});
        addByteOf({{"classification", 5}, {"synthetic", 1}, {"key_point", 1}, {"withheld", 1}});
        add({"scan_angle_rank"}, {'I', 1});
        add({"user_data"}, u8);
    }
    add({"point_source_id"}, u16);
    if (hasTime)
        add({"gps_time"}, {'F', 8});
    if (hasColour)
        add({"red", "green", "blue"}, u16);
    if (hasInfrared)
        add({"nir"}, u16);
    if (hasWaveform) {
        add({"wavepacket_index"}, u8);
        add({"wavepacket_offset"}, {'U', 8});
        add({"wavepacket_size"}, {'U', 4});
        add({"return_point_wave_location", "x_t", "y_t", "z_t"}, f32);
    }
    return values;
}

std::vector<LasValue> parseExtraBytes(std::string_view descriptors, int first, int end)
{
    std::vector<LasValue> values;
    int offset = first;
    for (; descriptors.size() >= descriptorBytes && offset <= end;
         descriptors.remove_prefix(descriptorBytes)) {
        const std::vector<LasValue> described = parseDescriptor(descriptors, offset);
        if (described.empty()) // its size is unknown, and with that the place of all after it
            break;
        values.insert(values.end(), described.begin(), described.end());
        offset = values.back().end();
    }
    if (offset > end) { // the format declares such descriptors invalid
        values.clear();
        offset = first;
    }
    if (offset < end)
        values.push_back({.name = "extra_bytes", .offset = offset, .type = {'U', 1}, .count = end - offset});
    std::erase_if(values, [](const LasValue& value) { return value.count == 0; });
    return values;
}

std::string extraBytesDescriptor(const LasValue& value)
{
    const auto type = std::uint8_t(1 + std::ranges::find(extraTypes, value.type) - extraTypes.begin());
    std::string bytes =
        packedNumbers(std::uint16_t(0), type, std::uint8_t(0)) + value.name.substr(0, descriptorNameBytes);
    bytes.resize(descriptorBytes);
    return bytes;
}

} // namespace rangeloom
