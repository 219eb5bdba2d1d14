// Sensor models from the presets in assets/sensors/, and from and to files.
#include "core/Assets.h"
#include "io/calibration/Calibration.h"
#include "io/files/OutputFile.h"
#include "io/metadata/Metadata.h"

namespace rangeloom {

SensorModel SensorModel::preset(const std::string& name)
{
    const auto plain = [](const std::string& text) { return joined(words(lowered(text), "-_ "), ""); };
    for (const std::string& known : presetNames()) {
        if (plain(known) == plain(name)) {
            SensorModel model = parseSensor(asset("sensors/" + known + ".json")).model;
            model.source = name;
            if (known.starts_with("os")) // Ouster's are in the lidar's frame, and this far up in the sensor's
                model.unsettled.otherFrameM = known.starts_with("os2") ? 0.076 : 0.036;
            return model;
        }
    }
    fail<UsageError>("there is no sensor preset {}; choose one of {}, or a sensor or calibration file "
                     "(.json, .yaml or .csv)",
                     excerpt(name), joined(presetNames()));
}

std::vector<std::string> SensorModel::presetNames()
{
    return assetNames("sensors");
}

SensorModel SensorModel::load(const Path& path)
{
    SensorModel model = readSensorOrCalibration(path);
    model.source = path;
    return model;
}

SensorModel SensorModel::named(const std::string& presetOrFile)
{
    return isSensorFile(presetOrFile) ? load(presetOrFile) : preset(presetOrFile);
}

void SensorModel::save(const Path& path) const
{
    validate();
    writeText(path, toJson(SensorFile{*this}));
}

} // namespace rangeloom
