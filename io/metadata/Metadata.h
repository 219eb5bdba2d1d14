// The two JSON formats of our own: a sensor model, and the record that travels with an exported image.
#pragma once

#include "core/Colours.h"
#include "core/Geometry.h"
#include "core/LasFrame.h"
#include "core/SharedArray.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

struct ImageMetadata {
    SensorModel model;
    Pose pose;
    std::string channel = "range";
    double unitM = 1;                      // of one step of a stored range
    std::optional<Colormap> colormap = {}; // set for a picture, with its limits
    ColourLimits limits = {};
    bool isFilled = false;                   // its holes were closed
    SharedArray<std::uint8_t> invented = {}; // 1 for each such pixel, unless the file has a channel for that

    // Of a stack of channels, or of one that was normalised. The last two are empty if it was not.
    std::vector<std::string> planes = {};
    std::vector<float> means = {}, deviations = {};

    LasFramePtr las = {}; // of the cloud, if it was a LAS file
};

// One line of ASCII.
std::string toJson(const ImageMetadata& metadata);
ImageMetadata parseImageMetadata(std::string_view json);

// A sensor file. In a data set's folder it also records the settings that the images were made with.
struct SensorFile {
    SensorModel model;
    std::string exportSettings = {};
};

std::string toJson(const SensorFile& sensor);

// Also takes an image's metadata, for the model in it.
SensorFile parseSensor(std::string_view json);
SensorFile readSensor(const Path& path);

} // namespace rangeloom
