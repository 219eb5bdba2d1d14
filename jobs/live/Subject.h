// What the window shows: a generated scene, a cloud, or a sequence with its map.
#pragma once

#include "gpu/DeviceCloud.h"
#include "io/CloudFile.h"
#include "jobs/sequence/Clean.h"

namespace rl {

struct Subject {
    std::string name;
    std::optional<SceneSpec> scene = {};
    Map map = {}; // or the one cloud; empty for a scene, and for scans without poses
    std::shared_ptr<const Sequence> sequence = {};
    SensorModel scanModel = {}; // fitted to the sequence's scans
    std::string scanRowsReason = {};
    std::vector<std::string> notes = {};
    std::vector<Path> inputs = {};
    double loadMs = 0;

    bool comparesScans() const { return sequence && !sequence->poses.empty(); }
    bool mapIsOfScans() const { return !map.starts.empty(); }
};

using SubjectPtr = std::shared_ptr<const Subject>;

SubjectPtr sceneSubject(const SceneSpec& scene);
SubjectPtr fileSubject(const Path& path, const ReadOptions& options, const Progress& progress);

// With an empty `mapFile`, the map is that of the scans.
SubjectPtr sequenceSubject(Sequence sequence, const Path& mapFile, const Progress& progress);

// A cleaning, as the window draws it.
struct CleanedMap {
    Cleaning cleaning;
    Buffer<std::uint8_t> removed;  // for each point of the map
    std::int64_t removedCount = 0; // in the whole sequence
};

std::shared_ptr<const CleanedMap> cleanSubject(const Subject& subject, const CleanThresholds& thresholds,
                                               BackendChoice backend, const Progress& progress);

} // namespace rl
