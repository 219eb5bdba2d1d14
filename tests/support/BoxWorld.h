// Scenes of boxes, scanned from known poses.
#pragma once

#include "tests/support/Fixtures.h"

namespace rangeloom::test {

struct BoxWorld {
    std::vector<Box> boxes;

    static BoxWorld field();
    static BoxWorld corridor(); // 2.4 m wide, along x, with no ends
    static BoxWorld street();   // along x, with houses at both ends, parked cars and poles

    struct Hit {
        double rangeM; // infinite if the ray meets nothing
        size_t box;
    };
    Hit cast(const glm::dvec3& from, const glm::dvec3& along) const;

    // A VLP-16's sweep of 600 firings, with 1 cm of noise, in the sensor's frame. Each firing is from
    // `poseAt` its share of the turn, which the field "share" holds.
    PointCloud sweep(const std::function<Pose(double share)>& poseAt, unsigned seed = 0) const;
    std::vector<PointCloud> sweeps(const std::vector<Pose>& poses) const;
};

// Along x and 1.7 m up, weaving a little.
std::vector<Pose> weavingPath(int scans, double stepM = 1.5);

// With normal noise of these deviations on each axis.
std::vector<Pose> withNoise(std::vector<Pose> poses, double shiftM, double turnDeg, unsigned seed = 1);

// The root mean square of the error in the motion between neighbours.
struct PathError {
    double metres, degrees;
};
PathError neighbourError(const std::vector<Pose>& truth, const std::vector<Pose>& poses);

std::string kittiRows(const std::vector<Pose>& poses);
// As scans/000000.pcd and so on.
void writeNumbered(const Scratch& folder, const std::vector<PointCloud>& scans);
Sequence inMemory(const std::vector<PointCloud>& scans, const std::vector<Pose>& poses);

} // namespace rangeloom::test
