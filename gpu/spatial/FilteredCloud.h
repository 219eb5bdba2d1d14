// A cloud without the points that are hidden or clipped. It is a copy in which those have no return, so every
// point keeps its index, and no projection has to know of filters.
#pragma once

#include "core/PointBits.h"
#include "gpu/spatial/BoundedCloud.h"
#include "rangeloom/Cloud.h"

namespace rangeloom {

struct PointFilter {
    PointBits hidden = {};
    std::optional<ClipBox> clip = {};
    Pose toBox = {}; // from the cloud's coordinates to the frame of the box

    bool passesAll() const { return hidden.empty() && !clip; }

    // For some of the points, as a cloud of their own.
    PointFilter ofPart(PointRange points) const
    {
        return {hidden.slice(points.first, points.count), clip, toBox};
    }

    bool operator==(const PointFilter&) const = default;
};

class FilteredCloud {
public:
    explicit FilteredCloud(Backend& backend) : m_hidden(backend), m_counters(backend) {}

    // `whole` itself where the filter passes all.
    const BoundedCloud& of(const BoundedCloud& whole, const PointFilter& filter);

    // It is made again only for another filter, or after forget().
    BoundedCloud& copyOf(const BoundedCloud& whole, const PointFilter& filter);
    std::int64_t dropped() const { return m_dropped; } // of the valid points, by that copy

    // Frees the copy, as when the whole cloud's points have changed.
    void forget();

    // Returns how many valid points it dropped, for which it waits.
    std::int64_t copyPassing(const HeldPoints& from, const glm::dvec3& origin, const PointFilter& filter,
                             DeviceCloud& to);

private:
    std::optional<BoundedCloud> m_copy;
    std::optional<PointFilter> m_filter; // of the copy, if that is whole
    std::int64_t m_dropped = 0;
    DeviceArray<std::uint32_t> m_hidden;
    DeviceArray<Counters> m_counters;
};

} // namespace rangeloom
