// The image of a survey scanner's own grid, which the fields row_index and column_index give. The geometry
// must confirm it: a map of several scans keeps those fields too.
#pragma once

#include "core/PointCloud.h"
#include "rangeloom/SensorModel.h"

namespace rangeloom {

struct Panorama {
    SensorModel model; // even rows, a step of the scanner each

    // Of each point, padded to whole blocks. Empty where the grid is tilted against the scan's frame, so that
    // only the points' directions can place them.
    SharedArray<std::uint16_t> rows = {}, columns = {};

    bool losesNothing = false; // no two points share a pixel
    int stepsPerPixel = 1;     // more if the grid is past the limits of an image
};

std::optional<Panorama> findPanorama(const PointCloud& cloud, const Pose& scanner);

} // namespace rangeloom
