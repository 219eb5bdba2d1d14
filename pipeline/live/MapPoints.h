// From points that were chosen on the screen to those of the files.
#pragma once

#include "pipeline/live/LiveFrame.h"

namespace rangeloom {

// Names the cube of that size which holds a point.
std::uint64_t voxelKeyOf(const glm::dvec3& point, double sizeM);

// Those of one scan among some points of its map. Where the map holds only every n-th point, each of the
// others goes with the nearest of the scan's that it holds; of the same kind, if `kinds` gives each point
// one.
PointBits pointsOfScan(const Document& document, const PointBits& ofMap, std::int64_t scan,
                       const SharedArray<std::uint8_t>& kinds = {});

enum class ChosenPoints {
    Selected,
    NotHidden, // with a selection, with their class, or as removed
    InClipBox, // and not hidden
};

struct SavedPoints {
    std::int64_t count = 0;
    std::vector<std::string> notes;
};

// Writes them with their fields, from the part of the document that the request shows. A map's are in the
// world's frame, as merge() writes them. No input is replaced.
SavedPoints savePoints(const LiveRequest& request, ChosenPoints chosen, const Path& path,
                       const Progress& progress);

} // namespace rangeloom
