// Sweeps of a known sensor in a known hall, stored in the ways that people have them.
#pragma once

#include "tests/support/Fixtures.h"

namespace rangeloom::test {

enum class Stored {
    RingField, // firing after firing, with a field "ring"
    Firings,   // the same, with no field
    RingAfterRing,
    Organised, // a row for each beam, with NaN where there is no return
    Shuffled,
};

// The hall is 70 by 21 m, and 9 m high. Its floor is at z = 0.
struct HallSweep {
    std::vector<Beam> beams = evenBeams(16, 15, -15);
    int firings = 900;
    double leftDeg = 180, spanDeg = 360; // the firings lie in the middle of equal parts of this
    Pose pose = {.position = {0, 0, 1.8}};
    bool isInHallFrame = false; // or else in the sensor's

    // May change each point, which is in the sensor's frame; NaN loses it.
    std::function<void(glm::dvec3& point, int beam, int firing)> change = {};

    PointCloud stored(Stored how) const;
};

// The share of the valid points that are kept, and of the pixels that are filled.
double keptShare(const HostImage& image);
double filledShare(const HostImage& image);

} // namespace rangeloom::test
