// Fits a sensor model: the options that were given, and the rest from measurements of the data. One cloud
// and a whole data set go through the same rules; a single cloud is a sample of one.
#pragma once

#include "sensor/EvenRows.h"

namespace rangeloom {

// The options that bear on what has to be measured in a cloud. Equal ones need no new measurements.
ImageOptions optionsToMeasure(const ImageOptions& options);

// Whether a fit under these options looks for a sweep's beams, and whether it needs the cloud's extent.
bool looksForBeams(const ImageOptions& options);
bool needsExtent(const ImageOptions& options);

struct CloudMeasurement {
    std::int64_t points = 0;
    bool hasValidPoints = true;
    bool movesSensor = false; // its geometry put the sensor elsewhere than the cloud says, or turned it
    CloudExtent extent = {};
    Resolution resolution = {}; // that suits the sweep's firings, or the density of any other cloud

    std::vector<Beam> beams = {}; // empty unless it is one sweep of a spinning LiDAR
    Arc sweepArc = {};
    std::string rowsSource = {}; // what the beams were found from, or else why there are none

    std::optional<SensorModel> panorama = {}; // of a survey scanner's grid, if the options leave room for it
};

struct FittedSensor {
    SensorModel model;
    std::string rowsReason = {}; // which rows were chosen, and why
    std::vector<std::string> notes = {};
    std::int64_t typicalPoints = 0;
    bool movesSensor = false; // in some of the scans

    // The first scan's, if each has one of its own. `model` is still one that suits them all.
    std::optional<SensorModel> panorama = {};

    // For images of the scans alone, which need not be alike.
    FittedSensor asPanoramas() const;
};

// `sample` holds at least one measurement. Throws DataError if beams are required and none has any.
FittedSensor fitSensor(std::vector<CloudMeasurement> sample, Coverage coverage, const ImageOptions& options);

// Adds the beams, or widens the view, that one more scan needs. Returns whether the model changed.
bool extendToCover(SensorModel& model, const CloudMeasurement& scan, const ImageOptions& options);

// Gives the model a full turn of that many columns; or, if the arc is narrow, those that it reaches into.
void setColumns(SensorModel& model, int perTurn, const Arc& arc);

// True if beams that were fitted to a sample look like only some of a sensor's.
bool mayLackBeams(const SensorModel& model);

} // namespace rangeloom
