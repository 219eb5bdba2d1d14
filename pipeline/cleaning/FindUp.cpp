#include "pipeline/cleaning/FindUp.h"

#include "core/Median.h"
#include "core/Parallel.h"
#include "gpu/alignment/SurfaceBuilder.h"

namespace rangeloom {
namespace {

// A flat piece of a scan, in the world.
struct Facet {
    glm::dvec3 normal; // towards the sensor
    double area;       // in proportion
};

constexpr double sameDirectionCosine = 0.97; // 14 degrees, which allows for hills
constexpr glm::dvec3 worldZ{0, 0, 1};

std::vector<Facet> facetsOf(const ScanSource& scans, std::int64_t index)
try {
    constexpr std::int64_t everyNth = 7;
    const PointCloud scan = scans.read(index, Labels::Skip);
    const auto cpu = makeCpuBackend();
    OwnedSurface surface{SurfaceLayout::of(scan), DeviceArray<Patch>(*cpu)};
    SurfaceBuilder(*cpu).build(scan, surface);
    std::vector<Facet> facets;
    for (std::int64_t i = 0; i < surface.patches.size(); i += everyNth) {
        if (const Patch& patch = surface.patches.data()[i]; patch.shape == Patch::Flat)
            facets.push_back(
                {rotationOf(scans.poses[index]) * glm::dvec3(patch.normal.x, patch.normal.y, patch.normal.z),
                 squaredRangeOf(patch.centre)});
    }
    return facets;
} catch (const FileError&) { // reported when the scan is used
    return {};
}

struct Facing {
    glm::dvec3 normals{0.0}; // their sum
    double count = 0, area = 0;
};

Facing facing(const std::vector<Facet>& facets, const glm::dvec3& direction)
{
    Facing sum;
    for (const Facet& facet : facets) {
        if (glm::dot(facet.normal, direction) > sameDirectionCosine)
            sum = {sum.normals + facet.normal, sum.count + 1, sum.area + facet.area};
    }
    return sum;
}

// Moves a direction to the middle of the normals around it.
glm::dvec3 centred(const std::vector<Facet>& facets, glm::dvec3 direction)
{
    for (int round = 0; round < 3; ++round)
        direction = glm::normalize(facing(facets, direction).normals + direction);
    return direction;
}

// Ground fills much of the view, and has open sky opposite it where a wall has another wall.
double likenessToGround(const std::vector<Facet>& facets, const glm::dvec3& up)
{
    constexpr double enclosedWeight = 0.8;
    const Facing below = facing(facets, up), above = facing(facets, -up);
    return below.count == 0 ? 0
                            : below.count / double(facets.size()) *
                                  (1 - enclosedWeight * std::min(1.0, 4 * above.area / below.area));
}

// A carrier travels across the vertical, and turns about it. From -1 to 1.
double likenessToVertical(const std::vector<Pose>& poses, const glm::dvec3& axis)
{
    constexpr std::int64_t steps = 32;
    constexpr double tellingM = 2, tellingRad = 2; // less than these counts for less
    const std::int64_t stride = std::ssize(poses) / steps + 1;
    double travelM = tellingM, climbM = 0, turnRad = tellingRad, yawRad = 0;
    for (std::int64_t i = stride; i < std::ssize(poses); i += stride) {
        const glm::dvec3 step = positionOf(poses[i]) - positionOf(poses[i - stride]);
        const glm::dvec3 turn = rotationVectorOf(poses[i] * poses[i - stride].inverse());
        travelM += glm::length(step);
        climbM += std::abs(glm::dot(step, axis));
        turnRad += glm::length(turn);
        yawRad += std::abs(glm::dot(turn, axis));
    }
    return yawRad / turnRad - climbM / travelM;
}

// Most worlds have z up, and some have it down. This decides where the scans leave doubt, as between the
// floor and the ceiling.
double likenessToConvention(const glm::dvec3& up)
{
    constexpr double upWeight = 0.18, downWeight = 0.08;
    return up.z > sameDirectionCosine ? upWeight : up.z < -sameDirectionCosine ? downWeight : 0;
}

} // namespace

glm::dvec3 findUp(const ScanSource& scans, const Progress& progress)
{
    constexpr std::int64_t mostScans = 5;
    constexpr size_t tries = 48;
    constexpr double motionWeight = 0.6;
    progress.check();
    std::vector<std::vector<Facet>> ofScans(std::min(mostScans, scans.size()));
    parallelEach(std::ssize(ofScans), [&](std::int64_t k) {
        ofScans[k] = facetsOf(scans, middleOfPart(k, std::ssize(ofScans), scans.size()));
    });
    std::vector<Facet> facets;
    for (const std::vector<Facet>& each : ofScans)
        facets.insert(facets.end(), each.begin(), each.end());

    std::vector<glm::dvec3> candidates{worldZ};
    for (size_t k = 0; k < std::min(tries, facets.size()); ++k)
        candidates.push_back(centred(facets, facets[hashBits(k) % facets.size()].normal));
    std::vector<double> scores(candidates.size());
    std::ranges::transform(candidates, scores.begin(), [&](const glm::dvec3& up) {
        std::vector<double> likenesses(ofScans.size());
        std::ranges::transform(ofScans, likenesses.begin(),
                               [&](const auto& own) { return likenessToGround(own, up); });
        return median(likenesses) + motionWeight * likenessToVertical(scans.poses, up) +
               likenessToConvention(up);
    });
    return candidates[std::ranges::max_element(scores) - scores.begin()];
}

Pose levelFrame(const Pose& sensor, const glm::dvec3& up)
{
    constexpr double steepSine = 0.9; // a sensor that looks up or down has its z ahead
    const glm::dvec3 z = glm::transpose(rotationOf(sensor)) * up;
    const glm::dvec3 y =
        glm::normalize(glm::cross(z, std::abs(z.x) < steepSine ? glm::dvec3(1, 0, 0) : worldZ));
    return poseOf({glm::cross(y, z), y, z}, glm::dvec3(0.0));
}

} // namespace rangeloom
