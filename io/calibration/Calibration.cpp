#include "io/calibration/Calibration.h"

#include "core/Limits.h"
#include "io/files/InputFile.h"
#include "io/metadata/Metadata.h"

namespace rangeloom {

const std::vector<FileFormat>& sensorFormats()
{
    static const std::vector<FileFormat> formats{{".json", "Rangeloom's or Ouster's"},
                                                 {".yaml", "Velodyne's", false},
                                                 {".yml", "Velodyne's", false},
                                                 {".csv", "Hesai's", false}};
    return formats;
}

bool isSensorFile(const Path& path)
{
    return std::any_of(sensorFormats().begin(), sensorFormats().end(),
                       [&](const FileFormat& format) { return format.extension == extensionOf(path); });
}

SensorModel readSensorOrCalibration(const Path& path)
{
    return withFile(path, [&] {
        const std::string text = readText(path, limits::headerBytes), extension = extensionOf(path);
        try {
            if (extension == ".yaml" || extension == ".yml")
                return parseVelodyneYaml(text);
            if (extension == ".csv")
                return parseHesaiCsv(text);
        } catch (const UsageError& error) { // the values are the file's
            throw DataError(error.what());
        }
        const std::optional<SensorModel> ouster = parseOusterJson(text);
        return ouster ? *ouster : parseSensor(text).model;
    });
}

} // namespace rangeloom
