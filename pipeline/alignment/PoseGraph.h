// Finds the poses that best fit the motions measured between pairs of scans, while staying near those given.
#pragma once

#include "pipeline/alignment/Icp.h"

#include <optional>
#include <vector>

namespace rangeloom {

struct PoseEdge {
    std::int64_t first, second;
    Pose motion; // of the second, in the frame of the first
    Information information;
    bool isCertain = false; // or else it counts for less where the others contradict it

    // One that holds the motion to far less than a millimetre.
    static PoseEdge rigid(std::int64_t first, std::int64_t second, const Pose& motion);
};

struct PoseGraph {
    std::vector<Pose> given;
    std::vector<std::optional<Pose>> heldAt; // for each pose that may not move, where it is
    std::vector<PoseEdge> edges = {};

    // The given poses are taken to be as far off as the edges show them to be. They keep the map from
    // drifting, and settle every direction that no edge does.
    std::vector<Pose> solve() const;
};

} // namespace rangeloom
