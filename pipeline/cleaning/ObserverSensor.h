// The sensor whose rays cleaning follows: where it really was, and the image that holds what it saw.
#pragma once

#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

struct ObserverSensor {
    ScanSource
        scans; // whose viewpoints and poses are the sensor's, also if they are stored in a vehicle's frame
    SensorModel model;
    double sceneScale; // of a typical scan
    std::vector<std::string> notes;
};

ObserverSensor fitObserverSensor(const ScanSource& scans, const ImageOptions& options,
                                 const Progress& progress);

} // namespace rangeloom
