// Finds the points of a drive that belong to moving things. docs/sequences.md explains the method.
#pragma once

#include "rangeloom/Sequence.h"
#include "rangeloom/Shard.h"

namespace rangeloom {

struct CleanThresholds {
    // A ray has passed a point if it returned from this much, plus 1%, farther away. By default it follows
    // the measured error of the poses, and the size of the scene.
    std::optional<double> marginM = {};
    double reachM = 60;      // a scan gives evidence up to this range
    double votePercent = 30; // an object is removed when this share of its observed points was seen through
};

enum class CleanOutput {
    Map,         // static.pcd, dynamic.pcd and labels/NAME.label
    MapAndScans, // also scans/NAME: each scan without what moved, in its own frame, and format if that is
                 // written
};

struct CleanOptions {
    CleanThresholds thresholds = {};
    ImageOptions image = {}; // of the range images that are compared
    BackendChoice backend = BackendChoice::Auto;
    Vector3 origin = {};                   // of the clouds that are saved, as in MergeOptions
    CleanOutput output = CleanOutput::Map; // what is saved

    // Labels only its part of the scans, as the whole cleaning would, and saves its part of each cloud.
    Shard shard = {};

    // Of the two clouds: "pcd", "ply" or "las". By default "las" for scans in LAS or LAZ, and otherwise
    // "pcd".
    std::string format = {};

    // In the world's frame. The points beyond it give evidence like any others, and are then Invalid.
    std::optional<ClipBox> clip = {};
};

// The carrier's points are Invalid, like those with no return.
enum class PointLabel : std::uint8_t { Static = 0, Moving = 1, Invalid = 255 };

struct RANGELOOM_API ClassScore {
    int label = 0;
    std::int64_t points = 0,
                 right = 0; // those of a moving class that were removed, or of another that were kept

    bool moves() const; // 251 to 259, as in SemanticKITTI-MOS
    std::string name() const;
    double accuracy() const; // in percent
};

// Against SemanticKITTI labels, which never feed the decision.
struct RANGELOOM_API CleanScore {
    std::int64_t staticPoints = 0, staticKept = 0, movingPoints = 0, movingRemoved = 0;
    std::vector<ClassScore> classes = {}; // by their labels

    // In percent; NaN where there are no such points.
    double staticAccuracy() const;     // SA
    double dynamicAccuracy() const;    // DA
    double associatedAccuracy() const; // AA, the geometric mean of the two

    // The static class of which the least was kept, among those with 100 points or more.
    std::optional<ClassScore> worstStatic() const;
    std::string text() const;
};

struct CleanSummary {
    std::int64_t staticPoints = 0, movingPoints = 0, invalidPoints = 0;
    std::int64_t carrierPoints = 0;  // dropped within ScanOptions::carrier, and in none of those three
    std::optional<CleanScore> score; // where the scans have labels
    double poseErrorM = 0;           // as measured
    double marginM = 0;              // as given, or the median of those that the scans got
    Vector3 up;                      // as found, in the world's frame
    std::vector<std::string> notes;
    std::string backend;           // "cpu" or "cuda"
    std::int64_t workingBytes = 0; // of the backend's memory
    double startMs = 0, readMs = 0, computeMs = 0, writeMs = 0;
    std::int64_t clippedPoints = 0; // beyond CleanOptions::clip, and in no other count
};

struct CleanResult;

class RANGELOOM_API Cleaning {
public:
    // One for each point of a scan, in the scan's order. A shard has only those of its own scans.
    std::vector<PointLabel> labels(std::int64_t scan) const;

    const CleanSummary& summary() const;

    // Writes what CleanOptions::output named, reading the scans once more.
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
