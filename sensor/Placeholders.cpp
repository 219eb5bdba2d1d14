#include "sensor/Placeholders.h"

#include "core/Simd.h"

namespace rangeloom {
namespace {

constexpr float housingM = 0.1f;     // no spinning LiDAR measures anything this near its centre
constexpr float trackStartM = 0.15f; // a track begins within this
constexpr float longestTrackM = 4;   // a sweep's tenth of a second, at 144 km/h

std::int64_t countWithin(const PolarPoints& polar, float rangeM)
{
    std::int32_t count = 0;
    vectorised([&] {
        for (std::int64_t i = 0; i < polar.size; ++i)
            count += polar.isWithin(i, rangeM);
    });
    return count;
}

struct NearPoint {
    std::int32_t index;
    glm::dvec3 place; // relative to the sensor
};

// The points that follow each other along one line, in both directions from `start`.
std::vector<std::int32_t> pointsAlong(const std::vector<NearPoint>& near, const glm::dvec3& start,
                                      const glm::dvec3& direction)
{
    constexpr double widthM = 0.005, bend = 0.02, widestGapM = 0.15, shortestM = 0.05;
    std::vector<std::int32_t> track;
    for (const double sign : {1.0, -1.0}) {
        std::vector<std::pair<double, std::int32_t>> along;
        for (const NearPoint& point : near) {
            const double aheadM = sign * glm::dot(point.place - start, direction);
            if (aheadM >= 0 &&
                glm::length(glm::cross(point.place - start, direction)) < widthM + bend * aheadM)
                along.emplace_back(aheadM, point.index);
        }
        std::sort(along.begin(), along.end());
        size_t end = !along.empty() && along[0].first < trackStartM;
        while (end > 0 && end < along.size() && along[end].first - along[end - 1].first < widestGapM)
            ++end;
        // A surface would cross the line in one place.
        for (size_t i = 0; i < end && along[end * 3 / 4].first - along[end / 4].first > shortestM / 2; ++i)
            track.push_back(along[i].second);
    }
    return track;
}

std::vector<std::int32_t> pointsOnTrack(const std::vector<NearPoint>& near)
{
    constexpr size_t directionsTried = 8, fewestOnTrack = 16;
    constexpr double shortestArmM = 0.03; // that gives a direction
    const auto nearer = [](const NearPoint& a, const NearPoint& b) {
        return glm::length(a.place) < glm::length(b.place);
    };
    const glm::dvec3 start = std::min_element(near.begin(), near.end(), nearer)->place;
    std::vector<glm::dvec3> directions;
    for (const NearPoint& point : near) {
        if (const double armM = glm::distance(point.place, start); armM > shortestArmM && armM < trackStartM)
            directions.push_back((point.place - start) / armM);
    }
    std::vector<std::int32_t> best;
    for (size_t k = 0; k < directions.size(); k += directions.size() / directionsTried + 1) {
        if (std::vector<std::int32_t> track = pointsAlong(near, start, directions[k]);
            track.size() > best.size())
            best = std::move(track);
    }
    return best.size() < fewestOnTrack ? std::vector<std::int32_t>() : best;
}

// A place at which many points coincide. Two may be the returns of one firing, but no more.
std::optional<glm::dvec3> repeatedPoint(const PointCloud& cloud)
{
    constexpr std::int64_t samples = 509, run = 4;
    for (std::int64_t i = 0; i + run <= cloud.size; i += cloud.size / samples + 1) {
        std::int64_t same = 1;
        while (same < run && cloud.point(i + same) == cloud.point(i))
            ++same;
        if (same == run)
            return cloud.point(i);
    }
    return std::nullopt;
}

} // namespace

std::vector<std::int32_t> findPlaceholders(const PointCloud& cloud, const Pose& sensor,
                                           const PolarPoints& polar)
{
    std::vector<std::int32_t> found;
    if (const std::optional<glm::dvec3> place = repeatedPoint(cloud)) {
        for (std::int32_t i = 0; i < cloud.size; ++i) {
            if (cloud.point(i) == *place)
                found.push_back(i);
        }
    }
    // A cloud that has nothing beyond half a metre is a small object, or is not in metres.
    constexpr float smallObjectM = 0.5f, anyRangeM = 1e6f;
    if (countWithin(polar, trackStartM) == 0 ||
        countWithin(polar, smallObjectM) == countWithin(polar, anyRangeM))
        return found;
    std::vector<NearPoint> near;
    for (std::int32_t i = 0; i < cloud.size; ++i) {
        if (polar.isWithin(i, longestTrackM))
            near.push_back({i, cloud.point(i) - positionOf(sensor)});
    }
    std::vector<char> isAtSensor(cloud.size);
    for (const std::int32_t i : pointsOnTrack(near))
        isAtSensor[i] = 1;
    std::vector<std::int32_t> atSensor;
    std::int64_t around = 0;
    for (const NearPoint& point : near) {
        if (isAtSensor[point.index] || polar.isWithin(point.index, housingM))
            atSensor.push_back(point.index);
        else
            around += polar.isWithin(point.index, 2 * housingM);
    }
    // Placeholders stand alone. True returns that near, as from a wall or the sensor's mount, go on outward.
    constexpr std::int64_t placeholdersPerNeighbour = 50;
    if (placeholdersPerNeighbour * around <= std::ssize(atSensor))
        found.insert(found.end(), atSensor.begin(), atSensor.end());
    return found;
}

} // namespace rangeloom
