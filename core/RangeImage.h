// A range image on the host, with all that is needed to write it and to read it back.
#pragma once

#include "core/PointCloud.h"
#include "core/SensorModel.h"

namespace rl {

// Every point is counted exactly once.
struct Counts {
    std::int64_t kept = 0;    // owns a pixel
    std::int64_t hidden = 0;  // behind another
    std::int64_t outside = 0; // out of view, or past the range limits
    std::int64_t invalid = 0; // no return, or at the sensor

    std::int64_t valid() const { return kept + hidden + outside; }
    std::int64_t points() const { return valid() + invalid; }
    double percentOfValid(std::int64_t count) const;
    std::string text() const;
    Counts& operator+=(const Counts& other);
    bool operator==(const Counts&) const = default;
};

// The parts of an image that cost extra work.
struct ImageParts {
    bool points = false;
    bool normals = false;
    bool pixels = false;
};

struct RangeImage {
    SensorModel model;
    Pose pose;
    Counts counts;
    Buffer<float> range;         // row by row; -1 where empty
    Buffer<std::int32_t> index;  // of each pixel's point; -1 where empty
    PointCloud points;           // each pixel's point, with its fields
    Buffer<float> normals;       // three to a pixel, in the sensor's frame
    Buffer<std::int32_t> pixels; // each input point's row and column

    Field xyz() const; // three to a pixel, in the sensor's frame

    // One of channelNames(), pixel by pixel. "rgb" gives three bytes to a pixel.
    Field channel(const std::string& name) const;
};

ImageParts partsForChannel(const std::string& name);

// The channels of any image, then the cloud's own fields.
std::vector<std::string> channelNames(const std::vector<Field>& fields);

// The field that a channel's name refers to. One that clashes with a built-in channel is "field_NAME".
std::optional<Field> fieldChannel(const std::vector<Field>& fields, const std::string& name);

bool hasChannel(const std::vector<Field>& fields, const std::string& name);

// Throws an error that lists the channels.
[[noreturn]] void failUnknownChannel(const std::vector<Field>& fields, const std::string& name);

// How far the points that unprojection gives lie from the true ones.
struct RoundTripError {
    double meanM = 0;
    double maxM = 0;
};

RoundTripError roundTripError(const RangeImage& image);

} // namespace rl
