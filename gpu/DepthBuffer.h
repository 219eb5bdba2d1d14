// The keys of one projected picture, and the buffers that projecting needs. Nothing is allocated
// unless the picture or the cloud grows, and nothing waits for the backend unless it returns a result.
#pragma once

#include "core/Colours.h"
#include "core/RangeImage.h"
#include "gpu/DeviceCloud.h"
#include "gpu/stages/Resolve.h"

namespace rl {

struct Resolved {
    Counts counts;
    ColourLimits values; // the least and the greatest
};

// What a sensor sees of a cloud, within its range limits.
struct CloudExtent {
    bool empty = true;
    double topDeg = 0, bottomDeg = 0, nearestM = 0;
};

CloudExtent measureExtent(const DeviceCloud& cloud, const Lens& lens);

class DepthBuffer {
public:
    explicit DepthBuffer(Backend& backend)
        : m_backend(&backend), m_keys(backend), m_visible(backend), m_ceilings(backend), m_tally(backend),
          m_texels(backend)
    {
    }

    // Clears, then projects. The cloud and the lens's tables must last for as long as the result is used.
    void project(const DeviceCloud& cloud, const Lens& lens);

    const Image& image() const { return m_image; }

    // Fills `texels` in the backend's memory. The paint's `sensor` is set here.
    void resolve(Paint paint, Texel* texels);

    // Of the last resolve().
    Resolved result() const;

    // Resolves ranges and indices, for download().
    void resolveForHost()
    {
        resolve({Paint::IndexBits, {}, 0, nullptr, nullptr}, m_texels.resize(m_image.lens.pixels()));
    }

    // Leaves the model and the pose for the caller to fill in.
    RangeImage download(const DeviceCloud& cloud, const ImageParts& parts) const;

private:
    Backend* m_backend;
    DeviceArray<Key> m_keys;
    DeviceArray<int> m_visible;
    DeviceArray<std::uint32_t> m_ceilings;
    DeviceArray<Tally> m_tally;
    DeviceArray<Texel> m_texels;
    Image m_image{};
    bool m_resolved = false;
};

} // namespace rl
