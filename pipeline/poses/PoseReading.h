// The ways in which a pose file may be meant.
#pragma once

#include "pipeline/poses/PairPoses.h"
#include "rangeloom/Sequence.h"

namespace rangeloom {

// Whose poses a file holds. The LiDAR's pose is `world * stored * lidar`.
struct PoseCarrier {
    Pose world = {}, lidar = {};
    std::string words = {}; // for the note; empty for the LiDAR itself
    std::string fault = {}; // why the LiDAR's poses cannot be exact, such as a missing calibration
};

struct PoseReading {
    size_t layout = 0; // among the file's
    bool isInverse = false;
    PoseCarrier carrier = {};
    bool isLastResort = false; // no way to read the file, but a fault that it often has

    double metresPerUnit = 1;

    // The LiDAR's pose at each place.
    std::vector<Pose> posesAt(const PoseFile& file, const std::vector<Between>& places) const;

    // A pose of the LiDAR, as the file would have it.
    Pose toStored(const Pose& lidar) const;
};

struct PoseReadings {
    std::vector<PoseReading> all; // the likeliest first, and then those that differ least from it
    std::string guess = {};       // why the first may be wrong, where only the scans can confirm it
    std::vector<Path> inputs = {};
};

// Those that the file's titles and the options leave open. `scan` is one of the scans' files, or without
// scans the pose file.
PoseReadings readingsOf(const PoseFile& file, const Path& scan, const ScanOptions& options);

// Where a sequence's poses came from, so that others can be written in their place.
struct PoseOrigin {
    PoseFile file;
    PoseReading reading;
    Pairing::By pairedBy;
    std::vector<Between> places;  // of each scan
    bool isUnusual = false;       // the scans chose another reading than the likeliest
    bool hasScansInWorld = false; // which their files do not say
};

} // namespace rangeloom
