// The one sensor model of a batch.
#pragma once

#include "pipeline/training/BatchScan.h"
#include "sensor/FitSensor.h"

namespace rangeloom {

// Without a survey, the sensor stands where it is said to, and a point takes the row of the beam that its
// field "ring" names, or else of the nearest.
enum class Survey { WhereNeeded, Never };

// The model that the options give, or else the one that a data set of these scans, on the host, would have.
FittedSensor sensorForBatch(std::span<const BatchScan> scans, const ImageOptions& options,
                            const Progress& progress);

// Likewise, if no scan has to be seen for it.
std::optional<FittedSensor> sensorWithoutScans(const ImageOptions& options, Survey survey);

} // namespace rangeloom
