// Seeded clouds, sensors and poses for property tests, with the cases that are hard on a spatial index.
#pragma once

#include "tests/support/Fixtures.h"

#include <random>

namespace rangeloom::test {

class SeededViews {
public:
    explicit SeededViews(unsigned seed) : m_random(seed) {}

    double between(double low, double high) { return std::uniform_real_distribution(low, high)(m_random); }
    bool oneIn(int cases) { return between(0, cases) < 1; }
    glm::dvec3 within(double reachM);

    // Nested walls that hide each other, fog, a lattice whose ranges tie, repeated points, points on the axes
    // and at the origin, and invalid ones; shuffled. Its field "intensity" is each point's number.
    PointCloud cloud(int points);

    // Small, so that the clouds fill it. Of any kind: even or beam rows, crossing beams, phases, side edges
    // on either side of the seam, range limits, clamping.
    SensorModel sensor();

    // Often exactly at the origin and along the axes, where the lattice lies on the seam and the poles.
    Pose pose();

private:
    std::vector<Beam> beams();

    std::mt19937 m_random;
};

} // namespace rangeloom::test
