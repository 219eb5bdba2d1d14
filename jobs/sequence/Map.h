// Joins the scans of a sequence into a map, in the world's frame and in driving order.
#pragma once

#include "gpu/Backend.h"
#include "jobs/sequence/Sequence.h"

namespace rl {

// Every field that any scan has, in a type that holds it for all. A scan that lacks one gets empty values.
class FieldUnion {
public:
    void add(const std::vector<Field>& fields);
    PointCloud conform(PointCloud cloud) const;

private:
    std::vector<Field> m_shapes;
};

// Which of several clouds each point of each scan goes to.
struct Partition {
    static constexpr std::uint8_t nowhere = 255;

    std::vector<Buffer<std::uint8_t>> parts;
    FieldUnion fields;

    std::int64_t count(std::uint8_t part) const;
};

// Writes part i to `paths[i]`, scan by scan. None gets its name until all are whole.
void writePartition(const Sequence& sequence, const Partition& partition, const std::vector<Path>& paths,
                    const Progress& progress);

struct MergeSummary {
    std::int64_t points = 0, invalid = 0, written = 0;
    std::vector<std::string> notes;
};

// With a voxel size above 0, keeps the first point in each voxel.
MergeSummary mergeSequence(const Sequence& sequence, const Path& output, double voxelM, Backend& backend,
                           const Progress& progress);

// A map in memory. Invalid points keep their places, so that each point can be traced to its scan.
struct Map {
    PointCloud cloud;
    std::vector<std::int64_t> starts = {}; // of each scan
    std::int64_t stride = 1;               // it holds every stride-th point of each scan

    // The scan, and the index in it.
    std::pair<std::int64_t, std::int64_t> sourceOf(std::int64_t index) const;
};

// A map that would exceed `mostPoints` is thinned evenly.
Map buildMap(const Sequence& sequence, bool withFields, std::int64_t mostPoints, const Progress& progress);

} // namespace rl
