// Runs the plain projection of ReferenceStage.h, for the tests and the benchmark.
#pragma once

#include "gpu/projection/Projection.h"
#include "gpu/spatial/DeviceCloud.h"

namespace rangeloom {

class ReferenceProjector {
public:
    explicit ReferenceProjector(Backend& backend);
    ~ReferenceProjector();
    ReferenceProjector(const ReferenceProjector&) = delete;
    ReferenceProjector& operator=(const ReferenceProjector&) = delete;

    // `projection` has even rows.
    void project(const DeviceCloud& cloud, const Projection& projection);

    // One for each pixel of the last image.
    SharedArray<Key> keys() const;

private:
    DeviceArray<Key> m_image, m_keys, m_nearestKeys;
    DeviceArray<int> m_pixels, m_filledPixels;
};

} // namespace rangeloom
