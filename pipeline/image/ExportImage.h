// The whole job for one image: from a file or a generated scene to an image file, with each step timed.
#pragma once

#include "pipeline/image/ViewPlanner.h"

#include <variant>

namespace rangeloom {

struct ImageJob {
    std::variant<Path, SceneSpec> input;
    Path output;
    ReadOptions reading = {};
    ImageOptions image = {};
    ExportOptions exported = {};
    Path saveSensor = {};
    BackendChoice backend = BackendChoice::Auto;
    std::optional<ClipBox> clip = {};
};

struct ImageReport {
    std::string inputName, inputFormat;
    ViewPlan plan; // its notes are those of the whole job
    Counts counts;
    std::optional<RoundTripError> roundTrip; // with beam rows
    std::string backend, backendReason;
    std::vector<std::pair<std::string, double>> timingsMs; // in the order of the steps
    double projectMs = 0;
};

ImageReport exportImage(const ImageJob& job, const Progress& progress);

// `inputs`, and the file that the options' sensor was read from, if any.
std::vector<Path> withSensorFile(std::vector<Path> inputs, const ImageOptions& options);

// Throws unless a sensor model may be saved there: as a .json that is neither an input nor an image's
// sidecar. An empty path passes.
void checkSensorOutput(const Path& path, const std::vector<Path>& inputs, const std::vector<Path>& images);

} // namespace rangeloom
