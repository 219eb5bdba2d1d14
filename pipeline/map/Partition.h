// Sorts the points of a sequence into several clouds, and writes those without holding them in memory.
#pragma once

#include "core/FieldUnion.h"
#include "pipeline/map/LasFrameUnion.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Which of several clouds each point of each scan goes to.
struct Partition {
    static constexpr std::uint8_t nowhere = 255;

    std::vector<SharedArray<std::uint8_t>> parts; // for each scan, a byte for each point
    FieldUnion fields;
    Vector3 origin = {};                  // is subtracted from the points that are written
    std::vector<glm::dvec3> centres = {}; // for each scan, whole metres near its points, in the world
    std::vector<glm::dvec3> otherCentres = {};
    LasFrameUnion las = {};

    // For a piece of a map, so that its coordinates get the type that the other pieces' do.
    void surround(const std::vector<Pose>& posesOfWholeMap);

    // The next scan, as read() gave it, with the part of each of its points.
    void add(const ScanSource& sequence, std::int64_t index, const PointCloud& scan,
             const SharedArray<std::uint8_t>& partOfPoints);

    // Whether float32 would lose millimetres.
    bool needsDoubles() const;
    // What to tell the user of that, for a file of this name.
    std::vector<std::string> notes(const Path& output) const;

    std::int64_t count(std::uint8_t part) const;
};

// Writes part i to `paths[i]`, scan by scan from place `first`. None gets its name until all are whole.
void writePartition(const ScanSource& sequence, std::int64_t first, const Partition& partition,
                    const std::vector<Path>& paths, const Progress& progress);

} // namespace rangeloom
