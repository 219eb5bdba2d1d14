// What a public RangeImage holds.
#pragma once

#include "pipeline/image/CloudProjector.h"
#include "pipeline/training/Voter.h"

namespace rangeloom {

struct RangeImage::Data {
    HostImage image; // the range and the index; without `cloud`, also each pixel's point
    ViewPlan plan;
    std::optional<PointCloud> cloud;     // all that was projected, if it is on the host
    SharedArray<float> filledRange = {}; // in place of the image's, if its holes are to be closed

    // The image with those parts too, as far as they can be had.
    HostImage with(const ImageParts& parts) const;

    // It needs `cloud`, and a class for each pixel.
    std::vector<std::int64_t> labelPoints(const StridedValues& classes, const VoteRequest& request) const;
};

// Projects a cloud that is on the host.
RangeImage projectCloud(CloudProjector& projector, const Cloud& cloud, const ImageOptions& options);

} // namespace rangeloom
