// Lets the scans choose among the readings of their pose file.
#pragma once

#include "pipeline/poses/PoseReading.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

struct ChosenReading {
    size_t reading = 0;
    bool hasScansInWorld = false; // so that the poses only say where the sensor stood
    bool isConfirmed = false;     // the scans agree under it, on more than a bare plane
    bool beatsOthers = false;     // and clearly better than under the other layouts and carriers
    std::optional<PoseAgreement> agreement = {};
};

// One error is clearly worse than another if it is this many times as great, and then some.
struct ClearLead {
    double factor = 2.5, noiseM = 0.05;
};

// The first reading stands unless another clearly agrees better. `poses` has the scans' under each of them.
ChosenReading chooseReading(const ScanSource& scans, const std::vector<PoseReading>& readings,
                            const std::vector<std::vector<Pose>>& poses, const Progress& progress,
                            const ClearLead& lead = {});

// The same scans, each with its pose as its viewpoint, unless it has one.
ScanSource takenInWorld(const ScanSource& scans, const std::vector<Pose>& poses);

} // namespace rangeloom
