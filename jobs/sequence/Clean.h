// Removes what moved from a map. Every point gathers evidence from the scans in reach
// (gpu/stages/Evidence.h), and the objects of its own scan then vote (gpu/stages/Decide.h). Only the scans in
// reach are held on the device.
#pragma once

#include "core/ImageOptions.h"
#include "gpu/ScanJudge.h"
#include "jobs/sequence/Map.h"

namespace rl {

// Against the true labels, which never feed the decision. Classes 252 to 259 move; all others count as
// static.
struct CleanScore {
    std::int64_t staticPoints = 0, staticKept = 0, movingPoints = 0, movingRemoved = 0;

    // In percent; NaN where there are no such points.
    double staticAccuracy() const
    {
        return staticPoints ? 100.0 * double(staticKept) / double(staticPoints) : NAN;
    }
    double dynamicAccuracy() const
    {
        return movingPoints ? 100.0 * double(movingRemoved) / double(movingPoints) : NAN;
    }
    double associatedAccuracy() const { return std::sqrt(staticAccuracy() * dynamicAccuracy()); }

    std::string text() const;
};

struct Cleaning {
    static constexpr std::uint8_t staticPart = 0, movingPart = 1;

    Partition partition;
    std::vector<Buffer<Evidence>> evidence; // of every `evidenceStride`-th point, if asked for
    std::optional<CleanScore> score;
    double computeMs = 0;          // all but reading and scoring
    std::int64_t workingBytes = 0; // that it took on the device
};

struct CleanOptions {
    CleanThresholds thresholds = {};
    ImageOptions image = {};
    std::int64_t evidenceStride = 0;
};

// About how long one CPU core would take, for chooseBackend().
double coreSecondsToClean(const Sequence& sequence);

Cleaning cleanSequence(const Sequence& sequence, const CleanOptions& options, Backend& backend,
                       const Progress& progress);

// Throws if the folder cannot be written, or an output would replace an input, such as the true labels.
void prepareCleanFolder(const Sequence& sequence, const Path& folder);

// static.pcd, dynamic.pcd and labels/NAME.label.
void saveCleaning(const Sequence& sequence, const Cleaning& cleaning, const Path& folder,
                  const Progress& progress);

} // namespace rl
