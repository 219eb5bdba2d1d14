// Scenes of boxes that have classes, and may move, for scoring a cleaning part by part.
#pragma once

#include "tests/support/BoxWorld.h"

namespace rangeloom::test {

struct ScenePart {
    enum Class { Surroundings = 50, Tested = 99, Car = 252, Walker = 254 };

    Box box;
    Class label = Surroundings;
    glm::dvec3 stepM{0.0}; // from one scan to the next
};

struct LabelledScene {
    std::vector<ScenePart> parts;
    std::vector<Pose> poses;
    std::vector<Beam> beams = evenBeams(16, 15, -15);
    int firings = 900;
    double bendM = 0; // how far the sensor travels along x within a sweep, whose pose is that of its middle
    double scale = 1; // multiplies every length, and the 1 cm of range noise

    // Closed by houses at both ends. The sensor, 1.7 m up, drives along x from -15 to 25 m, 1.25 m a scan.
    static LabelledScene street();
    // 14 by 8 m. The sensor, 0.6 m up, goes along x from -5 to 5 m, 0.25 m a scan.
    static LabelledScene room();

    // These stand on the ground, with their middle at `x` and `y` in the first scan.
    void addCar(double x, double y, double stepM);
    void addWalker(double x, double y, double stepM);

    // In the sensor's frame, with the field "label".
    std::vector<PointCloud> scans() const;
    // With normal noise of these deviations on each axis of the poses.
    Sequence sequence(double shiftM = 0, double turnDeg = 0) const;
};

// The percentage of a class's points that were kept, or of a moving one's that were removed. Throws if it has
// fewer than 100.
double accuracyOf(const CleanScore& score, int label);

} // namespace rangeloom::test
