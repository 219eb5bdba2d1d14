// Small rigid motions as six numbers, for Eigen: metres along x, y and z, and then radians about them.
#pragma once

#include "core/Geometry.h"

#include <Eigen/Core>

namespace rangeloom {

using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

inline Pose poseOf(const Vector6& motion)
{
    return poseOf(rotationAbout({motion[3], motion[4], motion[5]}), {motion[0], motion[1], motion[2]});
}

inline Vector6 smallMotionOf(const Pose& pose)
{
    const glm::dvec3 turn = rotationVectorOf(pose);
    return {pose.position.x, pose.position.y, pose.position.z, turn.x, turn.y, turn.z};
}

} // namespace rangeloom
