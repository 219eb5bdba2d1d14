#include "gpu/spatial/FilteredCloud.h"

#include "core/Clipping.h"
#include "gpu/spatial/FilterStage.h"

namespace rangeloom {

const BoundedCloud& FilteredCloud::of(const BoundedCloud& whole, const PointFilter& filter)
{
    return filter.passesAll() ? whole : copyOf(whole, filter);
}

BoundedCloud& FilteredCloud::copyOf(const BoundedCloud& whole, const PointFilter& filter)
{
    BoundedCloud& copy = m_copy ? *m_copy : m_copy.emplace(whole.backend());
    if (m_filter != filter) {
        m_filter.reset();
        copy.replace(
            [&](DeviceCloud& to) { m_dropped = copyPassing(whole.points(), whole.origin(), filter, to); });
        m_filter = filter;
    }
    copy.leaveOut(whole.leftOut());
    return copy;
}

void FilteredCloud::forget()
{
    m_copy.reset();
    m_filter.reset();
}

std::int64_t FilteredCloud::copyPassing(const HeldPoints& from, const glm::dvec3& origin,
                                        const PointFilter& filter, DeviceCloud& to)
{
    Backend& backend = to.backend();
    const PointArrays points = to.resize(from.count, origin);
    for (float* axis : {points.x, points.y, points.z}) // bytes of 0xFF make a NaN
        backend.fill(axis, 0xFF, points.count * std::int64_t(sizeof(float)));
    backend.run(FilterPoints{from,
                             {filter.hidden.empty() ? nullptr : m_hidden.share(filter.hidden.words())},
                             filter.clip.has_value(),
                             clipTestOf(filter.clip.value_or(ClipBox()), filter.toBox, origin),
                             points,
                             m_counters.resizeFilled(counterSlots, 0)});
    std::int64_t dropped = 0;
    for (const Counters& slot : m_counters.download())
        dropped += slot.outside;
    return dropped;
}

} // namespace rangeloom
