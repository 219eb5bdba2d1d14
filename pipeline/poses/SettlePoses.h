// Gives scans on disk their poses, in two steps, between which the scans' own frames are settled.
#pragma once

#include "pipeline/poses/PoseReading.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

struct PairedScans {
    PoseOrigin origin; // whose reading is not yet chosen
    Pairing pairing;
};

// Pairs the scans with the file's rows. Those that have no pose are taken out, and named in a note.
PairedScans pairScans(ScanSource& source, const ScanKeys& keys, const Path& poseFile);

// Reads the poses in the way under which the scans agree, and says so in a note.
void settlePoses(ScanSource& source, PairedScans paired, const ScanOptions& options,
                 const Progress& progress);

// For poses without scans, which could choose among the readings. Where the file leaves a doubt, the source
// has it.
void takeLikeliestPoses(ScanSource& source, PoseOrigin origin, ScanOptions options);

} // namespace rangeloom
