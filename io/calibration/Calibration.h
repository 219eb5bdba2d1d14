// Sensor files of any kind: our own, and the calibration files of the makers. Each parser takes a file's
// text, and throws DataError.
#pragma once

#include "rangeloom/Cloud.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

// Nothing if the JSON is not Ouster's.
std::optional<SensorModel> parseOusterJson(std::string_view text);
SensorModel parseVelodyneYaml(std::string_view text);
SensorModel parseHesaiCsv(std::string_view text);

const std::vector<FileFormat>& sensorFormats();
bool isSensorFile(const Path& path); // by its extension

// Throws FileError.
SensorModel readSensorOrCalibration(const Path& path);

} // namespace rangeloom
