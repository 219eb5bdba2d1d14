#include "pipeline/cleaning/Observers.h"

namespace rangeloom {

std::vector<std::int64_t> observersFor(const std::vector<Pose>& poses, std::int64_t first, std::int64_t end,
                                       double apartM)
{
    constexpr std::int64_t mostObservers = 400; // 1 MB each
    const Pose& centre = poses[(first + end) / 2];
    double radiusM = 0;
    for (std::int64_t i = first; i < end; ++i)
        radiusM = std::max(radiusM, distanceBetween(centre, poses[i]));
    std::vector<std::int64_t> found;
    for (std::int64_t j = 0; j < std::ssize(poses); ++j) {
        if (distanceBetween(centre, poses[j]) < radiusM + apartM)
            found.push_back(j);
    }
    for (std::int64_t every = 2; std::ssize(found) > mostObservers; every *= 2)
        std::erase_if(found, [&](std::int64_t j) {
            return j % every != 0 && (j < first - batchScans || j >= end + batchScans);
        });
    return found;
}

std::vector<std::int64_t> ObserverPool::retain(const std::vector<std::int64_t>& wanted)
{
    for (auto held = m_held.begin(); held != m_held.end();) {
        if (std::binary_search(wanted.begin(), wanted.end(), held->first))
            ++held;
        else
            m_spare.push_back(std::move(m_held.extract(held++).mapped()));
    }
    std::vector<std::int64_t> missing;
    std::copy_if(wanted.begin(), wanted.end(), std::back_inserter(missing),
                 [&](std::int64_t j) { return !m_held.contains(j); });
    return missing;
}

DeviceArray<VisibilityPixel>& ObserverPool::add(std::int64_t scan)
{
    if (m_spare.empty())
        m_spare.emplace_back(m_backend);
    DeviceArray<VisibilityPixel>& image = m_held.emplace(scan, std::move(m_spare.back())).first->second;
    m_spare.pop_back();
    return image;
}

std::vector<Observer> ObserverPool::seeing(const std::vector<Pose>& poses, std::int64_t scan,
                                           double apartM) const
{
    std::vector<Observer> observers;
    for (const auto& [j, image] : m_held) {
        if (j != scan && distanceBetween(poses[j], poses[scan]) < apartM)
            observers.push_back({frameOf(poses[scan].inverse() * poses[j], {}), image.data()});
    }
    return observers;
}

} // namespace rangeloom
