#include "io/metadata/Metadata.h"

#include "io/files/InputFile.h"
#include "io/metadata/JsonText.h"
#include "io/metadata/LasFrameJson.h"

#include <set>

namespace rangeloom {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* sensorFormat = "rangeloom-sensor";
constexpr const char* imageFormat = "rangeloom-image";
constexpr int latestVersion = 2; // of both

// A file says version 2 only if it has one of the keys that came with that, so that as many readers as
// possible can open it.
int versionFor(const Json& json)
{
    for (const auto& item : json.items()) {
        for (const char* key : {"fov_left_deg", "layers", "slide_columns", "phase_deg", "sideways_m",
                                "filled", "planes", "las"}) {
            if (item.key() == key)
                return 2;
        }
        constexpr double steepestInVersion1 = 85;
        if ((item.key() == "elevation_deg" && std::abs(item.value().get<double>()) > steepestInVersion1) ||
            (item.value().is_structured() && versionFor(item.value()) == 2))
            return 2;
    }
    return 1;
}

constexpr std::string_view hexDigits = "0123456789abcdef";

// One bit a pixel, the first in the highest bit, in whole bytes.
std::string hexOfMask(const SharedArray<std::uint8_t>& mask)
{
    std::string text;
    for (std::int64_t first = 0; first < (mask.size() + 7) / 8 * 8; first += 4) {
        int digit = 0;
        for (std::int64_t i = first; i < first + 4; ++i)
            digit = 2 * digit + (i < mask.size() && mask[i]);
        text += hexDigits[digit];
    }
    return text;
}

SharedArray<std::uint8_t> maskOfHex(const std::string& text, std::int64_t pixels)
{
    if (std::ssize(text) != (pixels + 7) / 8 * 2 || text.find_first_not_of(hexDigits) != std::string::npos)
        fail("\"fill_mask\" must hold one bit for each pixel, in hexadecimal");
    SharedArray<std::uint8_t> mask(pixels);
    for (std::int64_t i = 0; i < pixels; ++i)
        mask[i] = hexDigits.find(text[i / 4]) >> (3 - i % 4) & 1;
    return mask;
}

std::string dump(const Json& json, int indent)
{
    return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

Json modelJson(const SensorModel& model)
{
    Json json{{"width", model.width},
              {"height", model.height},
              {"fov_up_deg", model.fovUpDeg},
              {"fov_down_deg", model.fovDownDeg},
              {"min_range_m", model.minRangeM},
              {"max_range_m", model.maxRangeM}, // infinity is written as null
              {"outside", settings::outside.nameOf(model.outside)}};
    if (model.fovLeftDeg != SensorModel().fovLeftDeg || model.fovRightDeg != SensorModel().fovRightDeg)
        json.update({{"fov_left_deg", model.fovLeftDeg}, {"fov_right_deg", model.fovRightDeg}});
    if (model.layers > 1)
        json["layers"] = model.layers;
    if (model.slideColumns > 0)
        json["slide_columns"] = model.slideColumns;
    for (const Beam& beam : model.beams) {
        Json& entry = json["beams"].emplace_back(
            Json{{"elevation_deg", beam.elevationDeg}, {"offset_m", beam.offsetM}});
        if (beam.ring)
            entry["ring"] = *beam.ring;
        if (beam.phaseDeg != 0 || beam.sidewaysM != 0)
            entry.update({{"phase_deg", beam.phaseDeg}, {"sideways_m", beam.sidewaysM}});
    }
    return json;
}

// A misspelt key would otherwise fall back to a default without a word.
void checkKeys(const Json& object, const std::set<std::string>& known)
{
    if (!object.is_object())
        fail("an object is expected, not a {}", object.type_name());
    for (const auto& item : object.items()) {
        if (!known.contains(item.key()))
            fail("{} is not one of the keys {}", excerpt(item.key()), joined(known));
    }
}

double number(const Json& object, const char* key, std::optional<double> otherwise = {})
{
    const auto found = object.find(key);
    if ((found == object.end() || found->is_null()) && otherwise)
        return *otherwise;
    if (found == object.end() || !found->is_number())
        fail("\"{}\" must be a number", key);
    return *found;
}

int whole(const Json& object, const char* key, std::optional<double> otherwise = {})
{
    const double value = number(object, key, otherwise);
    if (value != std::floor(value) || std::abs(value) > 1e9)
        fail("\"{}\" must be a whole number", key);
    return int(value);
}

std::vector<Beam> parseBeams(const Json& list)
{
    if (!list.is_array() || list.size() > limits::beams)
        fail("\"beams\" must be a list of at most {}", limits::beams);
    std::vector<Beam> beams;
    for (const Json& beam : list) {
        checkKeys(beam, {"elevation_deg", "offset_m", "ring", "phase_deg", "sideways_m"});
        beams.push_back({number(beam, "elevation_deg"), number(beam, "offset_m", 0),
                         beam.contains("ring") ? std::optional(whole(beam, "ring")) : std::nullopt,
                         number(beam, "phase_deg", 0), number(beam, "sideways_m", 0)});
    }
    return beams;
}

SensorModel parseModel(const Json& json)
{
    checkKeys(json, {"format", "version", "width", "height", "fov_up_deg", "fov_down_deg", "min_range_m",
                     "max_range_m", "outside", "beams", "export", "fov_left_deg", "fov_right_deg", "layers",
                     "slide_columns"});
    SensorModel model;
    if (json.contains("beams") && !json["beams"].empty())
        model.setBeams(parseBeams(json["beams"]));
    const auto implied = [&](double value) {
        return model.beams.empty() ? std::nullopt : std::optional(value);
    };
    model.width = whole(json, "width");
    model.height = whole(json, "height", implied(model.height));
    model.fovUpDeg = number(json, "fov_up_deg", implied(model.fovUpDeg));
    model.fovDownDeg = number(json, "fov_down_deg", implied(model.fovDownDeg));
    model.fovLeftDeg = number(json, "fov_left_deg", model.fovLeftDeg);
    model.fovRightDeg = number(json, "fov_right_deg", model.fovRightDeg);
    model.layers = whole(json, "layers", model.layers);
    model.slideColumns = whole(json, "slide_columns", model.slideColumns);
    model.minRangeM = number(json, "min_range_m", 0);
    model.maxRangeM = number(json, "max_range_m", INFINITY);
    auto outside = settings::outside;
    outside.name = "\"outside\""; // as the file calls it
    model.outside = outside.parse(json.value("outside", "drop"));
    model.validate();
    return model;
}

// Checks the format and its version first.
template <class Read>
auto parseWith(std::string_view text, const Read& read)
{
    return withJson(text, [&](const Json& json) {
        const std::string format = json.is_object() ? json.value("format", "") : "";
        if (format != sensorFormat && format != imageFormat)
            fail("its \"format\" is neither \"{}\" nor \"{}\"", sensorFormat, imageFormat);
        if (const int version = whole(json, "version"); version < 1 || version > latestVersion)
            fail("it has format version {}, and this Rangeloom reads up to version {}", version,
                 latestVersion);
        return read(json, format == imageFormat);
    });
}

} // namespace

std::string toJson(const ImageMetadata& metadata)
{
    Json json{{"format", imageFormat},        {"version", 0},
              {"channel", metadata.channel},  {"unit_m", metadata.unitM},
              {"pose", metadata.pose.rows()}, {"sensor", modelJson(metadata.model)}};
    if (metadata.colormap) {
        json["colormap"] = settings::colormap.nameOf(*metadata.colormap);
        json["limits"] = {metadata.limits.low, metadata.limits.high};
    }
    if (!metadata.planes.empty())
        json["planes"] = metadata.planes;
    if (!metadata.means.empty())
        json.update({{"mean", metadata.means}, {"std", metadata.deviations}});
    if (metadata.isFilled)
        json["filled"] = true;
    if (!metadata.invented.empty())
        json["fill_mask"] = hexOfMask(metadata.invented);
    if (metadata.las)
        json["las"] = Json::parse(toJson(*metadata.las));
    json["version"] = versionFor(json);
    return dump(json, -1);
}

ImageMetadata parseImageMetadata(std::string_view text)
{
    if (text.empty())
        fail("it carries no Rangeloom metadata, so its sensor model is unknown");
    return parseWith(text, [](const Json& json, bool isImage) {
        if (!isImage)
            fail("it describes a sensor, not an image");
        ImageMetadata metadata{parseModel(json.at("sensor")),
                               Pose::fromRows(json.at("pose").get<std::array<double, 12>>()),
                               json.at("channel"), number(json, "unit_m")};
        if (!(metadata.unitM > 0))
            fail("\"unit_m\" must be above 0");
        metadata.planes = json.value("planes", metadata.planes);
        metadata.means = json.value("mean", metadata.means);
        metadata.deviations = json.value("std", metadata.deviations);
        metadata.isFilled = json.value("filled", false);
        if (json.contains("fill_mask"))
            metadata.invented = maskOfHex(json["fill_mask"], metadata.model.pixelsOfAllLayers());
        if (json.contains("las"))
            metadata.las = parseLasFrame(json["las"].dump());
        return metadata;
    });
}

std::string toJson(const SensorFile& sensor)
{
    Json json{{"format", sensorFormat}, {"version", 0}};
    if (!sensor.exportSettings.empty())
        json["export"] = sensor.exportSettings;
    json.update(modelJson(sensor.model));
    json["version"] = versionFor(json);
    return dump(json, 2) + "\n";
}

SensorFile parseSensor(std::string_view text)
{
    return parseWith(text, [](const Json& json, bool isImage) {
        return SensorFile{parseModel(isImage ? json.at("sensor") : json), json.value("export", "")};
    });
}

SensorFile readSensor(const Path& path)
{
    return withFile(path, [&] { return parseSensor(readText(path, limits::headerBytes)); });
}

} // namespace rangeloom
