// Sorts the points of a sequence into several clouds, and writes those without holding them in memory.
#pragma once

#include "pipeline/map/FieldUnion.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Which of several clouds each point of each scan goes to.
struct Partition {
    static constexpr std::uint8_t nowhere = 255;

    std::vector<SharedArray<std::uint8_t>> parts; // for each scan, a byte for each point
    FieldUnion fields;

    std::int64_t count(std::uint8_t part) const;
};

// Writes part i to `paths[i]`, scan by scan. None gets its name until all are whole.
void writePartition(const ScanSource& sequence, const Partition& partition, const std::vector<Path>& paths,
                    const Progress& progress);

} // namespace rangeloom
