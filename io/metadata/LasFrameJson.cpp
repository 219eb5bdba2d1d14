#include "io/metadata/LasFrameJson.h"

#include "core/Text.h"
#include "io/metadata/JsonText.h"

namespace rangeloom {
namespace {

std::string hexOfBytes(std::string_view bytes)
{
    std::string text;
    for (const char byte : bytes)
        text += fmt::format("{:02x}", std::uint8_t(byte));
    return text;
}

std::string bytesOfHex(const std::string& text)
{
    std::string bytes;
    for (size_t at = 0; at < text.size(); at += 2) {
        std::uint8_t byte = 0;
        const char* end = text.data() + std::min(at + 2, text.size());
        if (std::from_chars(&text[at], end, byte, 16).ptr != &text[at] + 2 || bytes.size() == UINT16_MAX)
            fail("a record of \"las\" must be up to 64 KiB, in hexadecimal");
        bytes += char(byte);
    }
    return bytes;
}

glm::dvec3 vectorOfJson(const nlohmann::ordered_json& json)
{
    const auto [x, y, z] = json.get<std::array<double, 3>>();
    return {x, y, z};
}

} // namespace

std::string toJson(const LasFrame& frame)
{
    nlohmann::ordered_json json{
        {"minor_version", frame.minorVersion},
        {"scale", {frame.scale.x, frame.scale.y, frame.scale.z}},
        {"offset", {frame.offset.x, frame.offset.y, frame.offset.z}},
        {"unit", {{"name", frame.unit.name}, {"m", frame.unit.metres}}},
        {"height_unit", {{"name", frame.heightUnit.name}, {"m", frame.heightUnit.metres}}},
        {"standard_gps_time", frame.hasStandardGpsTime},
        {"records", nlohmann::ordered_json::array()}};
    for (const LasRecord& record : frame.coordinateSystem)
        json["records"].push_back({{"user", record.user},
                                   {"id", record.id},
                                   {"description", record.description},
                                   {"hex", hexOfBytes(record.data)}});
    return json.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace);
}

LasFramePtr parseLasFrame(std::string_view text)
{
    return withJson(text, [](const nlohmann::ordered_json& json) {
        const auto unitOf = [&](const char* key) {
            return LengthUnit{json.at(key).at("name"), json.at(key).at("m")};
        };
        const int minorVersion =
            json.at("minor_version").is_number_unsigned() ? json.at("minor_version").get<std::uint8_t>() : -1;
        LasFrame frame{vectorOfJson(json.at("scale")),
                       vectorOfJson(json.at("offset")),
                       unitOf("unit"),
                       unitOf("height_unit"),
                       minorVersion,
                       json.at("standard_gps_time")};
        const glm::dvec3 stepM = frame.scale * frame.metresPerUnit();
        if (!std::isnormal(stepM.x * stepM.y * stepM.z) || minorVersion < 0 || minorVersion > 4)
            fail("\"las\" must have a scale and units other than 0, and a minor version up to 4");
        for (const nlohmann::ordered_json& record : json.at("records")) {
            if (!record.at("id").is_number_unsigned())
                fail("a record of \"las\" must have a whole number as its id");
            frame.coordinateSystem.push_back(
                {record.at("user"), record.at("id"), record.at("description"), bytesOfHex(record.at("hex"))});
        }
        return std::make_shared<const LasFrame>(frame);
    });
}

} // namespace rangeloom
