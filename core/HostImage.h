// A range image on the host, with all that is needed to write it and to read it back.
#pragma once

#include "core/PointCloud.h"
#include "rangeloom/RangeImage.h"

namespace rangeloom {

// The parts of an image that cost extra work.
struct ImageParts {
    bool points = false;
    bool normals = false;
    bool pixels = false;
};

struct HostImage {
    SensorModel model;
    Pose pose;
    Counts counts;
    SharedArray<float> range;           // layer by layer and row by row; -1 where empty
    SharedArray<std::int32_t> index;    // of each pixel's point; -1 where empty
    PointCloud points;                  // each pixel's point, with its fields
    SharedArray<float> normals;         // three to a pixel, in the sensor's frame
    SharedArray<std::int32_t> pixels;   // each input point's row and column
    SharedArray<std::uint8_t> invented; // 1 where a hole was filled; empty unless holes were
    std::optional<Pose> poseInWorld;    // for a file's metadata, if the points are not in that frame

    // Like `index`, but never negative for a pixel that was invented.
    SharedArray<std::int32_t> occupancy() const;

    Field xyz() const; // three to a pixel, in the sensor's frame

    // One of channelNames(), pixel by pixel. "rgb" gives three bytes to a pixel.
    Field channel(const std::string& name) const;
};

// The channel that an image has once its holes are filled.
constexpr const char* fillMaskChannel = "fill_mask";
constexpr const char* labelChannel = "label";

bool isBuiltInChannel(const std::string& name);

// "mask" is 1 where a pixel is filled, unless the cloud has a field of that name.
bool isMaskChannel(const std::vector<Field>& fields, const std::string& name);

ImageParts partsForChannels(const std::vector<std::string>& names);

// The channels of any image, then the cloud's own fields.
std::vector<std::string> channelNames(const std::vector<Field>& fields);

// The field that a channel's name refers to. One that clashes with a built-in channel is "field_NAME".
std::optional<Field> fieldChannel(const std::vector<Field>& fields, const std::string& name);

// Throws an error that lists the channels, unless this is one of them.
void requireChannel(const std::vector<Field>& fields, const std::string& name);

// Needs the image's points.
RoundTripError roundTripError(const HostImage& image);

} // namespace rangeloom
