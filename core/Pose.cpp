#include "core/Geometry.h"

#include "core/Error.h"
#include "core/Limits.h"

#include <glm/gtc/quaternion.hpp>

namespace rangeloom {
namespace {

// How far from unit length a rotation may be: one printed with two decimals still passes.
constexpr double roundingError = 0.02;

glm::dvec3 checkedPosition(const glm::dvec3& position)
{
    if (!(glm::length(position) <= limits::distanceM))
        fail("the position is not within {:g} m of the origin", limits::distanceM);
    return position;
}

// How far R^T R is from the identity; NaN if R holds one.
double skew(const glm::dmat3& rotation)
{
    const glm::dmat3 excess = glm::transpose(rotation) * rotation - glm::dmat3(1.0);
    return glm::length(excess[0]) + glm::length(excess[1]) + glm::length(excess[2]);
}

} // namespace

glm::dvec3 rotationVectorOf(const Pose& pose)
{
    const glm::dquat turn = glm::quat_cast(rotationOf(pose));
    const glm::dvec3 axis = glm::dvec3(turn.x, turn.y, turn.z) * (turn.w < 0 ? -1.0 : 1.0);
    const double sine = glm::length(axis);
    return sine > 0 ? axis * (2 * std::atan2(sine, std::abs(turn.w)) / sine) : axis;
}

glm::dmat3 rotationAbout(const glm::dvec3& rotationVector)
{
    const double angle = glm::length(rotationVector);
    return angle > 0 ? glm::mat3_cast(glm::angleAxis(angle, rotationVector / angle)) : glm::dmat3(1.0);
}

Pose interpolated(const Pose& from, const Pose& to, double share)
{
    if (share == 0)
        return from;
    return poseOf(rotationOf(from) * rotationAbout(share * rotationVectorOf(from.inverse() * to)),
                  positionOf(from) + share * (positionOf(to) - positionOf(from)));
}

double degreesBetween(const Pose& a, const Pose& b)
{
    return glm::degrees(glm::length(rotationVectorOf(a.inverse() * b)));
}

double motionBetweenM(const Pose& a, const Pose& b, double leverM)
{
    return distanceBetween(a, b) + leverM * glm::radians(degreesBetween(a, b));
}

Pose Pose::fromEuler(const Vector3& position, const Vector3& rollPitchYawDeg)
{
    return poseOf(glm::mat3_cast(glm::dquat(glm::radians(toGlm(rollPitchYawDeg)))), toGlm(position));
}

Pose Pose::fromQuaternion(const Vector3& position, double w, double x, double y, double z)
{
    const glm::dquat turn(w, x, y, z);
    if (!(std::abs(glm::length(turn) - 1) < roundingError))
        fail("the quaternion has length {:g}, not 1", glm::length(turn));
    return poseOf(glm::mat3_cast(glm::normalize(turn)), checkedPosition(toGlm(position)));
}

Pose Pose::fromRows(const std::array<double, 12>& rows)
{
    const auto& m = rows;
    glm::dmat3 rotation(m[0], m[4], m[8], m[1], m[5], m[9], m[2], m[6], m[10]);
    if (!(skew(rotation) < 3 * roundingError) || glm::determinant(rotation) < 0)
        fail("the 3x3 part is not a rotation");
    if (skew(rotation) > 1e-12) // the inverse must be the transpose
        rotation = glm::mat3_cast(glm::normalize(glm::quat_cast(rotation)));
    return poseOf(rotation, checkedPosition({m[3], m[7], m[11]}));
}

void Pose::validate() const
{
    constexpr double floatRounding = 1e-4; // summed over the matrix, after many products
    checkedPosition(positionOf(*this));
    if (!(skew(rotationOf(*this)) < floatRounding) || glm::determinant(rotationOf(*this)) < 0)
        fail("the pose's axes are not a rotation");
}

Vector3 Pose::rollPitchYawDeg() const
{
    // Adding 0 turns -0 into 0.
    return glm::degrees(glm::eulerAngles(glm::quat_cast(rotationOf(*this)))) + 0.0;
}

std::array<double, 4> Pose::quaternionWxyz() const
{
    const glm::dquat turn = glm::quat_cast(rotationOf(*this));
    return {turn.w, turn.x, turn.y, turn.z};
}

std::array<double, 12> Pose::rows() const
{
    std::array<double, 12> result{};
    for (int i = 0; i < 12; ++i)
        result[i] = i % 4 == 3 ? positionOf(*this)[i / 4] : toGlm(axes[i % 4])[i / 4];
    return result;
}

Pose Pose::inverse() const
{
    const glm::dmat3 back = glm::transpose(rotationOf(*this));
    return poseOf(back, -(back * positionOf(*this)));
}

Pose Pose::operator*(const Pose& other) const
{
    return poseOf(rotationOf(*this) * rotationOf(other), *this * positionOf(other));
}

Vector3 Pose::operator*(const Vector3& point) const
{
    return *this * toGlm(point);
}

} // namespace rangeloom
