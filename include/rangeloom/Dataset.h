// A folder with one image for each scan, all of one sensor model.
#pragma once

#include "rangeloom/Sequence.h"
#include "rangeloom/Shard.h"

namespace rangeloom {

// What each image shows. All but Scan need poses.
enum class SequenceView {
    Scan,
    Map,        // the map, seen from the scan's pose
    Difference, // the scan's range minus the map's
    Residual,   // |R - R'| / R, with R' the range of an earlier scan seen from this one's pose
};

struct DatasetOptions {
    ImageOptions image = {};
    ExportOptions output = {};
    std::string format = "npy"; // an extension of imageFormats(), with or without its dot
    SequenceView view = SequenceView::Scan;
    std::vector<std::int64_t> gaps = {1}; // for a residual: how many scans earlier; several are stacked
    Path map = {};             // for a map or a difference: a cloud to use in place of the merged scans
    bool skipExisting = false; // leaves the images that are up to date
    Path saveSensor = {};      // where to write another copy of the sensor model
    BackendChoice backend = BackendChoice::Auto;
    Shard shard = {}; // writes only its part of the images that the whole export would

    // The points beyond it are `outside`. It is in each scan's own coordinates for SequenceView::Scan, and
    // otherwise in the world's.
    std::optional<ClipBox> clip = {};
};

struct ScanFailure {
    std::int64_t scan;   // its place in the sequence
    std::string message; // starts with its path
};

struct DatasetSummary {
    SensorModel sensor;
    std::string rowsReason;
    std::int64_t written = 0, skipped = 0;
    Counts counts;                           // of the images written
    std::optional<RoundTripError> roundTrip; // with beam rows, measured on some of them
    std::vector<ScanFailure> failures;       // the scans that could not be used, in order
    std::vector<std::string> notes;

    // For the views of a map: building its index, which is 0 where none would pay, and the median view.
    double indexMs = 0, projectMs = 0;
};

// A scan that cannot be used is listed among the failures, and the rest go on. Anything that would fail
// every scan (a full disk, a DeviceError, OutOfMemory) stops the export, and is thrown. It throws FileError,
// having changed nothing, if the folder is in use or would be left with images that do not belong together.
RANGELOOM_API DatasetSummary exportDataset(const Sequence& scans, const Path& folder,
                                           const DatasetOptions& options = {}, const Progress& progress = {});

// The residual images of the scans, as exportDataset() makes them: for each scan, one for each gap. Pixels
// that either scan lacks are 0.
struct Residuals {
    SensorModel sensor;
    std::vector<float> values; // scans x gaps x H x W
};

RANGELOOM_API Residuals residuals(const Sequence& scans, const std::vector<std::int64_t>& gaps,
                                  const ImageOptions& options = {}, const Progress& progress = {});

struct LabelOptions {
    ImageOptions image =
        {}; // as for the network's input; by default those of a sensor.json among the predictions
    VoteOptions vote = {};
    std::optional<LabelMap> labelMap = {}; // turns the classes back into labels
    BackendChoice backend = BackendChoice::Auto;
};

struct LabelSummary {
    SensorModel sensor;
    std::string rowsReason;
    std::int64_t written = 0;
    Counts counts; // the points that are outside or invalid have the label 0
    std::vector<ScanFailure> failures;
    std::vector<std::string> notes;
};

// Writes NAME.label for each scan that has an image of classes, NAME.npy or NAME.png, among the
// `predictions`. It never replaces labels that it did not write. Failures are as for exportDataset().
RANGELOOM_API LabelSummary exportLabels(const Sequence& scans, const Path& predictions, const Path& folder,
                                        const LabelOptions& options = {}, const Progress& progress = {});

} // namespace rangeloom
