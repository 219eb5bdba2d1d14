#include "gpu/projection/ReferenceProjector.h"

#include "gpu/projection/ReferenceStage.h"

namespace rangeloom {

ReferenceProjector::ReferenceProjector(Backend& backend)
    : m_image(backend), m_keys(backend), m_nearestKeys(backend), m_pixels(backend), m_filledPixels(backend)
{
}

ReferenceProjector::~ReferenceProjector()
{
    m_image.backend().releaseScratch(); // the sort borrows as much memory as the cloud takes
}

void ReferenceProjector::project(const DeviceCloud& cloud, const Projection& projection)
{
    constexpr std::int64_t bytesPerPoint = 26; // a pixel and a key, and the sort's copy of both
    if (m_keys.size() < cloud.size())
        cloud.backend().requireMemory(bytesPerPoint * cloud.size());
    const std::int64_t slots = projection.pixels() + 1;
    cloud.backend().run(ReferenceProjection{cloud.points(), projection, m_image.resize(slots),
                                            m_pixels.resize(cloud.size()), m_filledPixels.resize(slots),
                                            m_keys.resize(cloud.size()), m_nearestKeys.resize(slots)});
}

SharedArray<Key> ReferenceProjector::keys() const
{
    return {m_image.download().storage(), m_image.size() - 1};
}

} // namespace rangeloom
