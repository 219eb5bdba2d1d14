#include "pipeline/cleaning/Observers.h"

#include <bit>
#include <set>

namespace rangeloom {
namespace {

using ScanList = std::vector<std::int64_t>;

constexpr std::int64_t farthestScans = 512; // within one pass
constexpr std::int64_t mostOfOtherPasses = 8, otherPassStride = 8;

// How readily a scan is asked, `apart` scans from the one in question. Round numbers are preferred, so that
// scans share their observers.
double priorityOf(std::int64_t observer, std::int64_t apart)
{
    const int roundness = std::countr_zero(std::uint64_t(observer + 2 * farthestScans) | 2 * farthestScans);
    return double(1 << roundness) / double(apart);
}

// Keeps the `most` that rank highest.
template <class Rank>
void keepBest(ScanList& scans, std::int64_t most, const Rank& rank)
{
    if (std::ssize(scans) <= most)
        return;
    std::ranges::nth_element(scans, scans.begin() + most, std::greater(),
                             [&](std::int64_t j) { return std::pair(rank(j), j); });
    scans.resize(most);
}

ScanList chooseAmong(const ScanList& candidates, const std::vector<Pose>& poses, std::int64_t scan,
                     double apartM)
{
    const auto isNear = [&](std::int64_t j) { return distanceBetween(poses[j], poses[scan]) < apartM; };
    std::int64_t first = scan, last = scan;
    while (first > std::max<std::int64_t>(0, scan - farthestScans) && isNear(first - 1))
        --first;
    while (last < std::min(std::ssize(poses) - 1, scan + farthestScans) && isNear(last + 1))
        ++last;

    ScanList others, chosen;
    std::ranges::copy_if(candidates, std::back_inserter(others),
                         [&](std::int64_t j) { return (j < first || j > last) && isNear(j); });
    keepBest(others, mostOfOtherPasses,
             [&](std::int64_t j) { return -distanceBetween(poses[j], poses[scan]); });
    chosen.resize(last - first);
    for (std::int64_t k = 0; k < last - first; ++k)
        chosen[k] = first + k + (first + k >= scan);
    keepBest(chosen, mostObservers - std::ssize(others),
             [&](std::int64_t j) { return priorityOf(j, std::abs(j - scan)); });
    chosen.insert(chosen.end(), others.begin(), others.end());
    std::ranges::sort(chosen);
    return chosen;
}

} // namespace

std::vector<ScanList> observersFor(const std::vector<Pose>& poses, std::int64_t first, std::int64_t end,
                                   double apartM)
{
    double radiusM = 0;
    for (std::int64_t i = first; i < end; ++i)
        radiusM = std::max(radiusM, distanceBetween(poses[first], poses[i]));
    ScanList candidates;
    for (std::int64_t j = 0; j < std::ssize(poses); j += otherPassStride) {
        if (distanceBetween(poses[first], poses[j]) < radiusM + apartM)
            candidates.push_back(j);
    }
    std::vector<ScanList> chosen(end - first);
    for (std::int64_t i = first; i < end; ++i)
        chosen[i - first] = chooseAmong(candidates, poses, i, apartM);
    return chosen;
}

ScanList ObserverPool::retain(const std::vector<ScanList>& wanted)
{
    std::set<std::int64_t> missing;
    for (const ScanList& scans : wanted)
        missing.insert(scans.begin(), scans.end());
    for (auto held = m_held.begin(); held != m_held.end();) {
        if (missing.erase(held->first) > 0)
            ++held;
        else
            m_spare.push_back(std::move(m_held.extract(held++).mapped()));
    }
    return {missing.begin(), missing.end()};
}

DeviceArray<VisibilityPixel>& ObserverPool::add(std::int64_t scan)
{
    if (m_spare.empty())
        m_spare.emplace_back(m_backend);
    DeviceArray<VisibilityPixel>& image = m_held.emplace(scan, std::move(m_spare.back())).first->second;
    m_spare.pop_back();
    return image;
}

std::vector<Observer> ObserverPool::seeing(const std::vector<Pose>& poses,
                                           const std::vector<SweepMotion>& motions, std::int64_t scan,
                                           ScanList chosen) const
{
    // Drift is a share of the way between two scans. On a fast carrier, their distance in time limits it.
    constexpr double driftShare = 0.01, driftPerScanM = 0.01;
    std::reverse(chosen.begin(), std::ranges::lower_bound(chosen, scan));
    const Pose toScan = poses[scan].inverse();
    const SweepMotion& own = motions[scan];
    std::vector<Observer> observers(chosen.size());
    std::ranges::transform(chosen, observers.begin(), [&](std::int64_t j) {
        const SweepMotion& other = motions[j];
        return Observer{frameOf(toScan * poses[j], {}),
                        m_held.at(j).data(),
                        j > scan,
                        float(std::min(driftShare * distanceBetween(poses[j], poses[scan]),
                                       driftPerScanM * double(std::abs(j - scan)))),
                        {float(std::min(glm::length(own.travelM), glm::length(other.travelM))),
                         float(std::min(glm::length(own.turnRad), glm::length(other.turnRad)))},
                        {float(glm::distance(own.travelM, other.travelM)),
                         float(glm::distance(own.turnRad, other.turnRad))}};
    });
    return observers;
}

} // namespace rangeloom
