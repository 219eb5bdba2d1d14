// Images in which every point has a pixel of its own. A raw sweep gets the grid that it was fired on. Any
// other cloud's points slide along their rows. Second returns go to a second layer.
#pragma once

#include "pipeline/image/LoadedCloud.h"
#include "pipeline/image/ViewPlan.h"
#include "sensor/Sweep.h"

namespace rangeloom {

// The smallest such image with the rows and the view of `base`, whose cloud may be a sweep. The width stays
// if the options give it or a sensor, and so do layers that they give. Throws DataError for a cloud that is
// too large to be a sweep.
SensorModel fitLossless(const LoadedCloud& cloud, const ViewPlan& base, const Sweep* sweep,
                        const ImageOptions& options);

// One model for several scans, from the lossless model of each.
SensorModel joinLossless(const std::vector<SensorModel>& models, const SensorModel& base);

// Gives the plan each point's column, with a note if some points find no room.
void slideToFreePixels(const PointCloud& cloud, ViewPlan& plan);

} // namespace rangeloom
