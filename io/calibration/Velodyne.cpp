// The calibration of Velodyne's ROS driver: a list of lasers in firing order, in radians and metres.
#include "io/calibration/Calibration.h"

#include "core/Error.h"
#include "core/Limits.h"
#include "core/Portable.h"
#include "core/Text.h"

#include <yaml-cpp/yaml.h>

namespace rangeloom {
namespace {

double laserValue(const YAML::Node& laser, const char* key, std::optional<double> otherwise = {})
{
    const YAML::Node node = laser[key];
    const std::optional<double> value = node ? parseNumber<double>(node.Scalar()) : otherwise;
    if (!value)
        fail("line {}: a laser's {} must be a number", (node ? node : laser).Mark().line + 1, key);
    return *value;
}

} // namespace

SensorModel parseVelodyneYaml(std::string_view text)
try {
    const YAML::Node file = YAML::Load(std::string(text));
    if (!file.IsMap() || !file["lasers"] || !file["lasers"].IsSequence() ||
        file["lasers"].size() > limits::beams)
        fail("it has no list of at most {} lasers, as Velodyne's calibration has", limits::beams);
    std::vector<Beam> beams;
    for (const YAML::Node& laser : file["lasers"]) {
        const double elevation = laserValue(laser, "vert_correction");
        if (!(std::abs(elevation) < pi / 2))
            fail("line {}: a vert_correction of {:g} is no elevation in radians", laser.Mark().line + 1,
                 elevation);
        // The offset is at right angles to the beam.
        beams.push_back(
            {elevation * 180 / pi, laserValue(laser, "vert_offset_correction", 0) / std::cos(elevation)});
    }
    if (file["num_lasers"] && file["num_lasers"].as<size_t>() != beams.size())
        fail("it lists {} lasers, but its num_lasers is {}", beams.size(), file["num_lasers"].as<size_t>());
    SensorModel model{.width = 1800, .unsettled = {.widthIsOpen = true}};
    model.setBeams(beams);
    for (int row = 0; row < model.height; ++row) // the driver numbers the rings from the bottom
        model.beams[row].ring = model.height - 1 - row;
    model.validate();
    return model;
} catch (const YAML::Exception& error) {
    fail("its YAML is wrong: line {}: {}", error.mark.line + 1, printable(error.msg));
}

} // namespace rangeloom
