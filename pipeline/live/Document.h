// What the window shows: a generated scene, a cloud, or a sequence with its map.
#pragma once

#include "pipeline/image/SequenceFitter.h"
#include "pipeline/labels/Classes.h"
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
    Path mapFile = {};                           // that a sequence is compared with, in place of its own map
    std::shared_ptr<const Classes> classes = {}; // null if it has no labels
    bool hasColours = false;                     // of its own, as the channel "rgb"

    std::string description() const; // a cloud's format; or a sequence's topic, and how it was read

    bool comparesScans() const { return sequence && !sequence->poses.empty(); }
    bool mapIsOfScans() const { return !map.starts.empty(); }
    bool playsScansAlone() const { return sequence && sequence->poses.empty(); }

    // Of two readings of one source: whether what was done to the points of one holds for the other.
    bool hasSamePointsAs(const Document& other) const;

    // By how much the camera moves with the sensor, from one scan to another.
    glm::dvec3 travelBetween(std::int64_t from, std::int64_t to) const;

    // The tools work on the cloud or the map. Scans that play with no map are each a part of their own.
    std::int64_t partOf(std::int64_t scan) const { return playsScansAlone() ? scan : 0; }
};

using DocumentPtr = std::shared_ptr<const Document>;

DocumentPtr sceneDocument(const SceneSpec& scene);

// Of a source of one scan.
DocumentPtr cloudDocument(const ScanSource& file, const std::optional<LabelMap>& labelMap,
                          const Progress& progress);

// With an empty `mapFile`, the map is that of the scans.
DocumentPtr sequenceDocument(const ScanSource& sequence, const Path& mapFile,
                             const std::optional<LabelMap>& labelMap, const Progress& progress);

} // namespace rangeloom
