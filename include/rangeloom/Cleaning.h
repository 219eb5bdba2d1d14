// Finds the points of a drive that belong to moving things. docs/sequences.md explains the method.
#pragma once

#include "rangeloom/Sequence.h"

namespace rangeloom {

struct CleanThresholds {
    double marginM = 0.2; // a scan sees through a point that is this much, plus 1%, nearer than its returns
    double reachM = 60;   // a scan gives evidence up to this range
    double votePercent = 30; // an object is removed when this share of its observed points was seen through
};

struct CleanOptions {
    CleanThresholds thresholds = {};
    ImageOptions image = {}; // of the range images that are compared
    BackendChoice backend = BackendChoice::Auto;
    Vector3 origin = {}; // of the clouds that are saved, as in MergeOptions
};

enum class PointLabel : std::uint8_t { Static = 0, Moving = 1, Invalid = 255 };

// Against SemanticKITTI labels, which never feed the decision. Classes 252 to 259 move.
struct RANGELOOM_API CleanScore {
    std::int64_t staticPoints = 0, staticKept = 0, movingPoints = 0, movingRemoved = 0;

    // In percent; NaN where there are no such points.
    double staticAccuracy() const;     // SA
    double dynamicAccuracy() const;    // DA
    double associatedAccuracy() const; // AA, the geometric mean of the two
    std::string text() const;
};

struct CleanSummary {
    std::int64_t staticPoints = 0, movingPoints = 0, invalidPoints = 0;
    std::optional<CleanScore> score; // where the scans have labels
    std::vector<std::string> notes;
    std::string backend;           // "cpu" or "cuda"
    std::int64_t workingBytes = 0; // of the backend's memory
    double startMs = 0, readMs = 0, computeMs = 0, writeMs = 0;
};

struct CleanResult;

class RANGELOOM_API Cleaning {
public:
    // One for each point of a scan, in the scan's order.
    std::vector<PointLabel> labels(std::int64_t scan) const;

    const CleanSummary& summary() const;

    // Writes static.pcd, dynamic.pcd and labels/NAME.label, reading the scans once more.
    void save(const Path& folder, const Progress& progress = {}) const;

    // For the library's own use.
    Cleaning(const Sequence& scans, std::shared_ptr<const CleanResult> result);

private:
    Sequence m_scans;
    std::shared_ptr<const CleanResult> m_result;
};

RANGELOOM_API Cleaning clean(const Sequence& scans, const CleanOptions& options = {},
                             const Progress& progress = {});

// clean() and save() in one, which refuses an unfit folder before the work and not after it.
RANGELOOM_API CleanSummary cleanInto(const Sequence& scans, const Path& folder,
                                     const CleanOptions& options = {}, const Progress& progress = {});

} // namespace rangeloom
