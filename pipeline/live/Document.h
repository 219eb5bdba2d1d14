// What the window shows: a generated scene, a cloud, or a sequence with its map.
#pragma once

#include "pipeline/cleaning/Clean.h"
#include "pipeline/image/SequenceFitter.h"
#include "pipeline/map/MergedMap.h"
#include "sim/Scene.h"

namespace rangeloom {

struct Document {
    std::string name;
    std::optional<SceneSpec> scene = {};
    MergedMap map = {}; // or the one cloud; empty for a scene, and for scans without poses
    std::shared_ptr<const ScanSource> sequence = {};
    std::shared_ptr<SequenceFitter> fitter = {}; // of the sequence's sensor model
    std::vector<std::string> notes = {};
    std::vector<Path> inputs = {};
    double loadMs = 0;

    std::string description() const; // a cloud's format; or a sequence's topic, and how it was read

    bool comparesScans() const { return sequence && !sequence->poses.empty(); }
    bool mapIsOfScans() const { return !map.starts.empty(); }
};

using DocumentPtr = std::shared_ptr<const Document>;

DocumentPtr sceneDocument(const SceneSpec& scene);
DocumentPtr cloudDocument(const ScanSource& file, const Progress& progress); // of a source of one scan

// With an empty `mapFile`, the map is that of the scans.
DocumentPtr sequenceDocument(const ScanSource& sequence, const Path& mapFile, const Progress& progress);

// A cleaning, as the window draws it.
struct CleanedMap {
    CleanResult result;
    SharedArray<std::uint8_t> removed; // for each point of the map
};

// `scans` are the document's, perhaps with other poses.
std::shared_ptr<const CleanedMap> cleanDocument(const Document& document, const ScanSource& scans,
                                                const CleanThresholds& thresholds, BackendChoice backend,
                                                const Progress& progress);

} // namespace rangeloom
