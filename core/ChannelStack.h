// Several channels of an image as planes of float32, normalised if asked: a network's input.
#pragma once

#include "core/HostImage.h"
#include "core/PlaneScale.h"

namespace rangeloom {

// The names between the commas; or the whole text, if one of the fields has that name.
std::vector<std::string> channelsNamed(const std::string& text, const std::vector<Field>& fields = {});

// As in ExportOptions.
struct StackOptions {
    std::vector<std::string> channels;
    std::vector<double> means = {}, deviations = {};
    std::optional<double> empty = {};

    bool normalises() const { return !means.empty() || !deviations.empty(); }
};

struct Plane {
    std::string name; // "range", or "normal_x"
    int channel;      // its place among the options' channels
    int component;
    PlaneScale scale;
};

// For a cloud with these fields. Throws DataError for a channel that it lacks, and UsageError.
std::vector<Plane> planesOf(const StackOptions& options, const std::vector<Field>& fields);

// Writes the planes one after another. Returns the names of those whose values float32 could not hold.
std::vector<std::string> stackChannels(const HostImage& image, const StackOptions& options,
                                       const std::vector<Plane>& planes, float* out);

// With its field "label" turned into the map's classes. Throws DataError.
HostImage withClasses(HostImage image, const LabelMap& map);
// And back again.
HostImage withLabels(HostImage image, const LabelMap& map);

} // namespace rangeloom
