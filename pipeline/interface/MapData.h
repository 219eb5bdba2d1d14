// What a public Map holds.
#pragma once

#include "gpu/spatial/BoundedCloud.h"
#include "gpu/spatial/StridedPoints.h"
#include "rangeloom/Projector.h"

namespace rangeloom {

struct Map::Data {
    explicit Data(const Context& owner)
        : context(owner), points(owner.backend()), intensities(owner.backend())
    {
    }

    void upload(const PointCloud& host);
    void copyFromDevice(const PointsView& view);
    void finish(const Progress& progress);
    StridedFloats intensity() const { return {intensities.data(), sizeof(float)}; }

    Context context;
    BoundedCloud points;
    DeviceArray<float> intensities;  // with no storage if there are none
    std::optional<PointCloud> cloud; // for its other fields, if it was made from a Cloud
};

} // namespace rangeloom
