// Ouster's metadata. Its keys stand at the top level in old files, and in groups in newer ones.
#include "io/calibration/Calibration.h"

#include "core/Limits.h"
#include "core/Text.h"
#include "io/metadata/JsonText.h"

#include <glm/trigonometric.hpp>

namespace rangeloom {
namespace {

using OusterJson = nlohmann::ordered_json;

// At the top level or in any group; null if there is none.
const OusterJson* entryOf(const OusterJson& json, const char* key)
{
    if (json.is_object() && json.contains(key))
        return &json[key];
    for (const OusterJson& group : json) {
        if (group.is_object() && group.contains(key))
            return &group[key];
    }
    return nullptr;
}

// Of a 4x4 matrix in millimetres, row by row.
std::optional<double> translationM(const OusterJson& json, const char* key, int axis)
{
    const OusterJson* matrix = entryOf(json, key);
    return matrix ? std::optional(matrix->at(4 * axis + 3).get<double>() / 1000) : std::nullopt;
}

std::optional<int> columnsOf(const OusterJson& json)
{
    if (const OusterJson* columns = entryOf(json, "columns_per_frame"))
        return int(std::clamp(columns->get<double>(), 0.0, 1e9));
    const OusterJson* mode = entryOf(json, "lidar_mode"); // "1024x10"
    const std::string text = mode ? mode->get<std::string>() : "";
    return parseNumber<int>(text.substr(0, text.find('x')));
}

} // namespace

std::optional<SensorModel> parseOusterJson(std::string_view text)
{
    return withJson(text, [](const OusterJson& json) -> std::optional<SensorModel> {
        const OusterJson *altitudes = entryOf(json, "beam_altitude_angles"),
                         *azimuths = entryOf(json, "beam_azimuth_angles");
        if (!altitudes)
            return std::nullopt;
        const auto elevationsDeg = altitudes->get<std::vector<double>>();
        const auto clockwiseDeg =
            azimuths ? azimuths->get<std::vector<double>>() : std::vector<double>(elevationsDeg.size());
        if (clockwiseDeg.size() != elevationsDeg.size())
            fail("it has {} beam_altitude_angles, and {} beam_azimuth_angles", elevationsDeg.size(),
                 clockwiseDeg.size());
        if (std::all_of(elevationsDeg.begin(), elevationsDeg.end(),
                        [](double degrees) { return degrees == 0; }))
            fail("its beam_altitude_angles are all 0, as those of a sensor that has not finished starting "
                 "are");

        SensorModel model;
        const std::optional<int> columns = columnsOf(json);
        model.width = columns.value_or(1024);
        const double liftM = translationM(json, "lidar_to_sensor_transform", 2).value_or(0);
        model.unsettled = {!columns, -liftM};
        // The beams start this far out from the axis, and this far above the lidar's frame.
        const OusterJson* beamOrigin = entryOf(json, "lidar_origin_to_beam_origin_mm");
        const double outM = translationM(json, "beam_to_lidar_transform", 0)
                                .value_or(beamOrigin ? beamOrigin->get<double>() / 1000 : 0);
        const double upM = translationM(json, "beam_to_lidar_transform", 2).value_or(0);
        const double columnDeg = 360.0 / model.width;
        std::vector<Beam> beams;
        for (size_t ring = 0; ring < elevationsDeg.size(); ++ring) {
            Beam& beam = beams.emplace_back(Beam{elevationsDeg[ring], 0, int(ring)});
            const double turn = glm::radians(clockwiseDeg[ring]);
            beam.offsetM = std::clamp(upM - outM * std::cos(turn) * beam.slope(), -limits::beamOffsetM / 2,
                                      limits::beamOffsetM / 2) +
                           liftM;
            if (columns && azimuths) { // a firing starts on the edge between two columns
                beam.phaseDeg = std::remainder(-clockwiseDeg[ring] - columnDeg / 2, columnDeg);
                beam.sidewaysM = outM * std::sin(turn);
            }
        }
        model.setBeams(beams);
        model.validate();
        return model;
    });
}

} // namespace rangeloom
