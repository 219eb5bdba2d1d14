#include "tests/support/LabelledScene.h"

#include "core/Parallel.h"

#include <random>

namespace rangeloom::test {
namespace {

std::vector<Pose> straightPath(double fromX, double toX, double stepM, double heightM)
{
    std::vector<Pose> poses(size_t((toX - fromX) / stepM) + 1);
    for (size_t i = 0; i < poses.size(); ++i)
        poses[i].position = {fromX + stepM * double(i), 0, heightM};
    return poses;
}

PointCloud labelledScan(const LabelledScene& scene, std::int64_t scan)
{
    BoxWorld world;
    world.boxes.reserve(scene.parts.size());
    for (const ScenePart& part : scene.parts)
        world.boxes.push_back(
            {part.box.low + part.stepM * double(scan), part.box.high + part.stepM * double(scan)});
    std::mt19937 random(scan);
    std::normal_distribution<double> noise(0, 0.01);
    const glm::dmat3 rotation = rotationOf(scene.poses[scan]);
    PointList points;
    std::vector<std::uint32_t> labels;
    for (int firing = 0; firing < scene.firings; ++firing) {
        const glm::dvec3 from = positionOf(scene.poses[scan]) +
                                glm::dvec3(scene.bendM * (double(firing) / scene.firings - 0.5), 0, 0);
        for (const Beam& beam : scene.beams) {
            const glm::dvec3 ray =
                pointToward(180 - 360 * (firing + 0.5) / scene.firings, beam.elevationDeg, 1);
            if (const BoxWorld::Hit hit = world.cast(from, rotation * ray); hit.rangeM < 100) {
                points.push_back(ray * (hit.rangeM + noise(random)) * scene.scale);
                labels.push_back(scene.parts[hit.box].label);
            }
        }
    }
    return cloudOf(points, {fieldOf("label", labels)});
}

} // namespace

LabelledScene LabelledScene::street()
{
    return {{{{{-900, -900, -1}, {900, 900, 0}}},
             {{{-45, -30, 0}, {-40, 30, 10}}},
             {{{50, -30, 0}, {55, 30, 10}}},
             {{{-40, 9, 0}, {5, 20, 9}}},
             {{{5, 11, 0}, {50, 20, 8}}},
             {{{-40, -20, 0}, {-5, -11, 7}}},
             {{{-5, -20, 0}, {50, -9, 9}}}},
            straightPath(-15, 25, 1.25, 1.7)};
}

LabelledScene LabelledScene::room()
{
    return {{{{{-8, -5, -1}, {8, 5, 0}}},
             {{{-8, -5, 2.8}, {8, 5, 4}}},
             {{{-8, -5, 0}, {-7, 5, 3}}},
             {{{7, -5, 0}, {8, 5, 3}}},
             {{{-8, -5, 0}, {8, -4, 3}}},
             {{{-8, 4, 0}, {8, 5, 3}}}},
            straightPath(-5, 5, 0.25, 0.6)};
}

void LabelledScene::addCar(double x, double y, double stepM)
{
    parts.push_back({{{x - 2.1, y - 0.9, 0.2}, {x + 2.1, y + 0.9, 1.5}}, ScenePart::Car, {stepM, 0, 0}});
}

void LabelledScene::addWalker(double x, double y, double stepM)
{
    parts.push_back(
        {{{x - 0.25, y - 0.25, 0}, {x + 0.25, y + 0.25, 1.75}}, ScenePart::Walker, {stepM, 0, 0}});
}

std::vector<PointCloud> LabelledScene::scans() const
{
    std::vector<PointCloud> all(poses.size());
    parallelEach(std::ssize(all), [&](std::int64_t i) { all[i] = labelledScan(*this, i); });
    return all;
}

Sequence LabelledScene::sequence(double shiftM, double turnDeg) const
{
    std::vector<Pose> given = withNoise(poses, shiftM, turnDeg);
    for (Pose& pose : given)
        pose.position = positionOf(pose) * scale;
    return inMemory(scans(), given);
}

double accuracyOf(const CleanScore& score, int label)
{
    const auto found = std::ranges::find(score.classes, label, &ClassScore::label);
    if (found == score.classes.end() || found->points < 100)
        fail("the sensor saw too little of class {} for a score", label);
    return found->accuracy();
}

} // namespace rangeloom::test
