#include "io/metadata/Metadata.h"

#include "io/files/InputFile.h"

#include <nlohmann/json.hpp>

#include <set>

namespace rangeloom {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* sensorFormat = "rangeloom-sensor";
constexpr const char* imageFormat = "rangeloom-image";
constexpr int version = 1; // of both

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
    for (const Beam& beam : model.beams) {
        Json& entry = json["beams"].emplace_back(
            Json{{"elevation_deg", beam.elevationDeg}, {"offset_m", beam.offsetM}});
        if (beam.ring)
            entry["ring"] = *beam.ring;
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
        checkKeys(beam, {"elevation_deg", "offset_m", "ring"});
        beams.push_back({number(beam, "elevation_deg"), number(beam, "offset_m", 0),
                         beam.contains("ring") ? std::optional(whole(beam, "ring")) : std::nullopt});
    }
    return beams;
}

SensorModel parseModel(const Json& json)
{
    checkKeys(json, {"format", "version", "width", "height", "fov_up_deg", "fov_down_deg", "min_range_m",
                     "max_range_m", "outside", "beams", "export"});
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
    model.minRangeM = number(json, "min_range_m", 0);
    model.maxRangeM = number(json, "max_range_m", INFINITY);
    auto outside = settings::outside;
    outside.name = "\"outside\""; // as the file calls it
    model.outside = outside.parse(json.value("outside", "drop"));
    model.validate();
    return model;
}

// Checks the version, and turns every fault in the text into a DataError.
template <class Read>
auto parseWith(std::string_view text, const Read& read)
{
    const auto shallow = [](int depth, Json::parse_event_t, const Json&) {
        if (depth > 8)
            fail("its JSON is nested too deeply");
        return true;
    };
    try {
        const Json json = Json::parse(text, shallow);
        const std::string format = json.is_object() ? json.value("format", "") : "";
        if (format != sensorFormat && format != imageFormat)
            fail("its \"format\" is neither \"{}\" nor \"{}\"", sensorFormat, imageFormat);
        if (whole(json, "version") != version)
            fail("it has format version {}, and this Rangeloom reads version {}", whole(json, "version"),
                 version);
        return read(json, format == imageFormat);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        fail("its JSON is wrong: {}", message.substr(message.find(' ') + 1, 160));
    } catch (const UsageError& error) {
        throw DataError(error.what());
    }
}

} // namespace

std::string toJson(const ImageMetadata& metadata)
{
    Json json{{"format", imageFormat},        {"version", version},
              {"channel", metadata.channel},  {"unit_m", metadata.unitM},
              {"pose", metadata.pose.rows()}, {"sensor", modelJson(metadata.model)}};
    if (metadata.colormap) {
        json["colormap"] = settings::colormap.nameOf(*metadata.colormap);
        json["limits"] = {metadata.limits.low, metadata.limits.high};
    }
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
        return metadata;
    });
}

std::string toJson(const SensorFile& sensor)
{
    Json json{{"format", sensorFormat}, {"version", version}};
    if (!sensor.exportSettings.empty())
        json["export"] = sensor.exportSettings;
    json.update(modelJson(sensor.model));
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
