// Scans with poses. They are read when asked for, so a drive need not fit in memory.
#pragma once

#include "core/Parallel.h"
#include "core/PointCloud.h"
#include "core/Progress.h"

namespace rl {

// The places of the first scan, and of the one after the last.
using Frames = std::pair<std::int64_t, std::int64_t>;

// Throws UsageError if that leaves none.
Frames framesWithin(const Frames& frames, std::int64_t scans);

struct Sequence {
    std::string name;
    std::vector<std::string> scanNames;
    std::vector<Pose> poses;  // sensor to world; empty where there are none
    std::vector<Path> inputs; // every file that it reads
    Path scanFolder;          // empty unless its scans are a folder's
    std::vector<std::string> notes;
    bool simulated = false;

    // A scan as stored. Its viewpoint says where the sensor stood in it. Any thread may call this.
    std::function<PointCloud(std::int64_t)> read;

    std::int64_t size() const { return std::ssize(scanNames); }
    void requirePoses() const;

    // Of the world's coordinates.
    glm::dvec3 origin() const { return originNear(poses.at(0).position); }

    Pose toWorld(std::int64_t index, const PointCloud& stored) const;
    // Its coordinates are kept about `about`, or else about the sequence's origin.
    PointCloud inWorld(std::int64_t index, const std::optional<glm::dvec3>& about = {}) const;
    // Throws if a cloud written here would replace an input, or be taken for a scan from then on.
    void checkOutput(const Path& cloud) const;

    void keep(const Frames& frames);
};

PointCloud inSensorFrame(const PointCloud& stored);

// Runs `prepare(i)` on all cores, a few at a time, and then `use(i, result)` in order.
template <class Prepare, class Use>
void forEachPrepared(std::int64_t count, const Prepare& prepare, const Use& use)
{
    const std::int64_t group = std::int64_t(2) * threadCount();
    for (std::int64_t first = 0; first < count; first += group) {
        std::vector<decltype(prepare(first))> results(std::min(group, count - first));
        parallelEach(std::ssize(results), [&](std::int64_t i) { results[i] = prepare(first + i); });
        for (std::int64_t i = 0; i < std::ssize(results); ++i)
            use(first + i, results[i]);
    }
}

} // namespace rl
