// Fits a sensor model: the options that were given, and the rest from measurements of the data. One cloud
// and a whole data set go through the same rules; a single cloud is a sample of one.
#pragma once

#include "core/Settings.h"

namespace rangeloom {

// Throws UsageError for options that contradict each other, before any data is read.
void checkOptions(const ImageOptions& options);

// `sensor` with the given options in place of its own values.
SensorModel overridden(SensorModel sensor, const ImageOptions& options);

// For messages: "vlp16", or "mine.json".
std::string nameOf(const SensorModel& sensor);

// "the beams of vlp16", or "even rows of semantickitti".
std::string rowsOfGiven(const SensorModel& sensor);

// Whether the height or an edge of the view is given, either of which means even rows.
bool setsEvenRows(const ImageOptions& options);

// What has to be measured in a cloud to fit these options.
struct MeasurementRequest {
    enum SweepSearch {
        None,
        IfUnmoved, // only if the sensor stands where the cloud says
        Required,
    };

    SweepSearch sweep = None;
    bool extent = false;
    std::optional<Pose> pose = {};
    double minRangeM = 0, maxRangeM = 0; // of the points that count toward the extent

    static MeasurementRequest of(const ImageOptions& options);
    bool operator==(const MeasurementRequest&) const = default;
};

// What a sensor sees of a cloud, within its range limits.
struct CloudExtent {
    bool empty = true;
    double topDeg = 0, bottomDeg = 0, nearestM = 0;
};

struct CloudMeasurement {
    std::int64_t points = 0;
    bool hasValidPoints = true;
    CloudExtent extent = {};

    std::vector<Beam> beams = {}; // empty unless it is one sweep of a spinning LiDAR
    int firings = 0;              // the columns that suit the sweep
    std::string rowsSource = {};  // what the beams were found from, or else why there are none
};

struct FittedSensor {
    SensorModel model;
    std::string rowsReason = {}; // which rows were chosen, and why
    std::vector<std::string> notes = {};
    std::int64_t typicalPoints = 0;
};

enum class Coverage { AllScans, SomeScans };

// `sample` holds at least one measurement. Throws DataError if beams are required and none has any.
FittedSensor fitSensor(std::vector<CloudMeasurement> sample, Coverage coverage, const ImageOptions& options);

// Adds the beams, or widens the view, that one more scan needs. Returns whether the model changed.
bool extendToCover(SensorModel& model, const CloudMeasurement& scan, const ImageOptions& options);

// True if beams that were fitted to a sample look like only some of a sensor's.
bool mayLackBeams(const SensorModel& model);

} // namespace rangeloom
