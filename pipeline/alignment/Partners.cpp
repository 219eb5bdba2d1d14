#include "pipeline/alignment/Partners.h"

#include <algorithm>

namespace rangeloom {

Partners::Partners(const std::vector<Pose>& poses, double typicalRangeM)
{
    constexpr double leastReachM = 0.1, mostReachM = 10;
    constexpr double strideShare = 0.1; // of the reach. Shorter steps may be the noise of a standing sensor
    m_reachM = std::clamp(typicalRangeM, leastReachM, mostReachM);
    std::int64_t last = 0;
    for (std::int64_t scan = 0; scan < std::ssize(poses); ++scan) {
        m_places.push_back(positionOf(poses[scan]));
        const double strideM = glm::distance(m_places[last], m_places[scan]);
        m_travelledM.push_back(scan == 0 ? 0 : m_travelledM[last] + strideM);
        if (scan == 0 || strideM > strideShare * m_reachM) {
            m_byCube.emplace_back(cubeOf(scan), scan);
            last = scan;
        }
    }
    std::sort(m_byCube.begin(), m_byCube.end());
}

Partners::Cube Partners::cubeOf(std::int64_t scan) const
{
    const glm::dvec3 cube = glm::floor(m_places[scan] / m_reachM);
    return {std::int64_t(cube.x), std::int64_t(cube.y), std::int64_t(cube.z)};
}

std::vector<std::int64_t> Partners::revisitsOf(std::int64_t scan) const
{
    constexpr double detour = 2;            // times the reach: how much longer the way between two passes is
    constexpr std::int64_t mostTried = 256; // in one cube, so that a place often passed costs no more
    std::int64_t nearest = -1;
    double nearestM = m_reachM;
    const Cube home = cubeOf(scan);
    for (int i = 0; i < 27; ++i) {
        const Cube cube{home[0] + i / 9 - 1, home[1] + i / 3 % 3 - 1, home[2] + i % 3 - 1};
        auto entry = std::lower_bound(m_byCube.begin(), m_byCube.end(), std::pair(cube, std::int64_t(0)));
        for (int tried = 0; entry != m_byCube.end() && entry->first == cube && tried < mostTried;
             ++entry, ++tried) {
            const std::int64_t other = entry->second;
            const double apartM = glm::distance(m_places[scan], m_places[other]);
            if (apartM < nearestM && std::abs(other - scan) > neighbourSteps.back() + 1 &&
                std::abs(m_travelledM[other] - m_travelledM[scan]) > apartM + detour * m_reachM) {
                nearest = other;
                nearestM = apartM;
            }
        }
    }
    if (nearest < 0)
        return {};
    const auto apartM = [&](std::int64_t other) {
        return other >= 0 && other < std::ssize(m_places) ? glm::distance(m_places[scan], m_places[other])
                                                          : INFINITY;
    };
    return {nearest, apartM(nearest - 1) < apartM(nearest + 1) ? nearest - 1 : nearest + 1};
}

std::vector<Partner> Partners::of(std::int64_t scan) const
{
    // Near an end, one side has too few neighbours to outvote a bad one, and joins the other.
    const std::int64_t size = std::ssize(m_places);
    const bool isNearEnd = scan < neighbourSteps.back() || scan + neighbourSteps.back() >= size;
    std::vector<Partner> partners;
    for (const int step : neighbourSteps) {
        if (scan - step >= 0)
            partners.push_back({scan - step, PartnerGroup::Earlier});
        if (scan + step < size)
            partners.push_back({scan + step, isNearEnd ? PartnerGroup::Earlier : PartnerGroup::Later});
    }
    for (const std::int64_t other : revisitsOf(scan))
        partners.push_back({other, PartnerGroup::Revisit});
    return partners;
}

} // namespace rangeloom
