#include "tests/support/BoxWorld.h"

#include <random>

namespace rangeloom::test {

BoxWorld::Hit BoxWorld::cast(const glm::dvec3& from, const glm::dvec3& along) const
{
    Hit nearest{INFINITY, 0};
    const glm::dvec3 inverse = 1.0 / along;
    for (size_t i = 0; i < boxes.size(); ++i) {
        const glm::dvec3 a = (boxes[i].low - from) * inverse, b = (boxes[i].high - from) * inverse;
        const glm::dvec3 in = glm::min(a, b), out = glm::max(a, b);
        const double enters = std::max(std::max(in.x, in.y), in.z);
        if (enters > 0 && enters < std::min(std::min(out.x, out.y), std::min(out.z, nearest.rangeM)))
            nearest = {enters, i};
    }
    return nearest;
}

BoxWorld BoxWorld::field()
{
    return {{{{-900, -900, -1}, {900, 900, 0}}}};
}

BoxWorld BoxWorld::corridor()
{
    BoxWorld world = field();
    world.boxes.insert(
        world.boxes.end(),
        {{{-900, 1.2, 0}, {900, 3, 3}}, {{-900, -3, 0}, {900, -1.2, 3}}, {{-900, -3, 2.6}, {900, 3, 4}}});
    return world;
}

BoxWorld BoxWorld::street()
{
    BoxWorld world = field();
    world.boxes.insert(world.boxes.end(), {{{-30, -30, 0}, {-25, 30, 10}}, {{48, -30, 0}, {53, 30, 10}}});
    for (int house = 0; house < 6; ++house) {
        const double x = -25 + 12.5 * house, left = 7.5 + house * 5 % 3, right = -8 - house % 2 * 2.5;
        world.boxes.insert(world.boxes.end(),
                           {{{x, left, 0}, {x + 12.5, 20, 9}}, {{x + 4, -20, 0}, {x + 16.5, right, 7}}});
    }
    world.boxes.insert(
        world.boxes.end(),
        {{{6, 4, 0.2}, {10, 5.8, 1.5}}, {{19, -6.5, 0.2}, {23, -4.7, 1.5}}, {{13, -6, 0}, {13.2, -5.8, 5}}});
    return world;
}

PointCloud BoxWorld::sweep(const std::function<Pose(double share)>& poseAt, unsigned seed) const
{
    constexpr int firings = 600;
    std::mt19937 random(seed);
    std::normal_distribution<double> noise(0, 0.01);
    PointList points;
    std::vector<float> shares;
    for (int firing = 0; firing < firings; ++firing) {
        const double share = double(firing) / firings;
        const Pose pose = poseAt(share);
        for (int beam = 0; beam < 16; ++beam) {
            const glm::dvec3 ray = pointToward(179.7 - 360 * share, 15 - 2 * beam, 1);
            if (const double rangeM = cast(positionOf(pose), rotationOf(pose) * ray).rangeM; rangeM < 100) {
                points.push_back(ray * (rangeM + noise(random)));
                shares.push_back(float(share));
            }
        }
    }
    return cloudOf(points, {fieldOf("share", shares)});
}

std::vector<PointCloud> BoxWorld::sweeps(const std::vector<Pose>& poses) const
{
    std::vector<PointCloud> scans(poses.size());
    for (unsigned i = 0; i < poses.size(); ++i)
        scans[i] = sweep([&](double) { return poses[i]; }, i);
    return scans;
}

std::vector<Pose> weavingPath(int scans, double stepM)
{
    std::vector<Pose> poses(scans);
    for (int i = 0; i < scans; ++i) {
        const double x = stepM * i;
        poses[i] = Pose::fromEuler({x, 0.3 * std::sin(x / 4), 1.7}, {0, 0, 4.3 * std::cos(x / 4)});
    }
    return poses;
}

std::vector<Pose> withNoise(std::vector<Pose> poses, double shiftM, double turnDeg, unsigned seed)
{
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    const auto noise = [&](double deviation) {
        return deviation * glm::dvec3{normal(random), normal(random), normal(random)};
    };
    for (Pose& pose : poses) {
        const glm::dvec3 shift = noise(shiftM);
        pose = pose * Pose::fromEuler(shift, noise(turnDeg));
    }
    return poses;
}

PathError neighbourError(const std::vector<Pose>& truth, const std::vector<Pose>& poses)
{
    PathError squares{};
    for (size_t i = 1; i < truth.size(); ++i) {
        const Pose wanted = truth[i - 1].inverse() * truth[i], found = poses[i - 1].inverse() * poses[i];
        squares.metres += std::pow(distanceBetween(wanted, found), 2);
        squares.degrees += std::pow(degreesBetween(wanted, found), 2);
    }
    const auto steps = double(truth.size() - 1);
    return {std::sqrt(squares.metres / steps), std::sqrt(squares.degrees / steps)};
}

std::string kittiRows(const std::vector<Pose>& poses)
{
    std::string text;
    for (const Pose& pose : poses) {
        for (const double value : pose.rows())
            text += fmt::format("{:.12e} ", value);
        text.back() = '\n';
    }
    return text;
}

void writeNumbered(const Scratch& folder, const std::vector<PointCloud>& scans)
{
    for (size_t i = 0; i < scans.size(); ++i)
        folder.writeCloud(fmt::format("scans/{:06}.pcd", i), scans[i]);
}

Sequence inMemory(const std::vector<PointCloud>& scans, const std::vector<Pose>& poses)
{
    return {std::vector<Cloud>(scans.begin(), scans.end()), poses};
}

} // namespace rangeloom::test
