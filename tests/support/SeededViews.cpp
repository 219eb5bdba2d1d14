#include "tests/support/SeededViews.h"

#include <numeric>

namespace rangeloom::test {

glm::dvec3 SeededViews::within(double reachM)
{
    return {between(-reachM, reachM), between(-reachM, reachM), between(-reachM, reachM)};
}

PointCloud SeededViews::cloud(int points)
{
    PointList list;
    while (std::ssize(list) < points) {
        glm::dvec3 p = within(1);
        const glm::dvec3 size = glm::abs(p);
        const double kind = between(0, 100);
        if (kind < 70) // on one of four cubes
            p *= 3 * std::ceil(between(0, 4)) / std::max({size.x, size.y, size.z});
        else if (kind < 80)
            p *= 30;
        else if (kind < 90)
            p = glm::round(p * 12.0) / 2.0;
        else if (kind < 96 && !list.empty())
            p = list[size_t(between(0, double(list.size())))];
        else if (kind < 98)
            p = oneIn(2) ? glm::dvec3(0, 0, 9 * p.z)
                         : glm::dvec3(-9 * size.x, oneIn(2) ? 0.0 : -0.0, 9 * p.z);
        else
            p = oneIn(50) ? p * (oneIn(2) ? 1e-12 : 1e25) : glm::dvec3(NAN);
        list.push_back(p);
    }
    std::vector<float> numbers(points);
    std::iota(numbers.begin(), numbers.end(), 0.f);
    return cloudOf(list, {fieldOf("intensity", numbers)});
}

std::vector<Beam> SeededViews::beams()
{
    std::vector<Beam> all = evenBeams(int(between(2, 24)), between(2, 85), between(-85, -2));
    const double offsetM = oneIn(3) ? 0 : oneIn(2) ? 0.02 : 0.3; // the last makes them cross
    const bool hasPhases = oneIn(3);
    for (Beam& beam : all) {
        beam.offsetM = offsetM * between(-0.5, 1);
        beam.phaseDeg = hasPhases ? between(-4, 4) : 0;
        beam.sidewaysM = hasPhases ? between(-0.04, 0.04) : 0;
    }
    return all;
}

SensorModel SeededViews::sensor()
{
    SensorModel model{int(oneIn(10) ? between(1, 4) : between(16, 130)), int(between(1, 40))};
    if (oneIn(3)) {
        model.setBeams(beams());
    } else if (!oneIn(3)) {
        model.fovDownDeg = between(-90, 60);
        model.fovUpDeg = between(model.fovDownDeg + 1, 90);
    }
    if (oneIn(2)) {
        model.fovLeftDeg = std::round(between(-180, 180));
        model.fovRightDeg = model.fovLeftDeg - (oneIn(3) ? 360 : std::round(between(5, 359)));
        if (model.fovRightDeg < -360)
            model.fovLeftDeg += 360, model.fovRightDeg += 360;
    }
    model.minRangeM = oneIn(3) ? std::round(between(0, 7)) : 0;
    if (oneIn(3))
        model.maxRangeM = model.minRangeM + std::round(between(1, 15));
    model.outside = oneIn(4) ? Outside::Clamp : Outside::Drop;
    return model;
}

Pose SeededViews::pose()
{
    const glm::dvec3 position = oneIn(3)   ? glm::dvec3(0.0)
                                : oneIn(4) ? glm::round(within(3))
                                           : within(oneIn(4) ? 40 : 3);
    return Pose::fromEuler(position, oneIn(3) ? glm::dvec3(0.0) : within(180));
}

} // namespace rangeloom::test
