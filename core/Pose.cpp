#include "core/Pose.h"

#include "core/Error.h"
#include "core/Limits.h"

#include <glm/gtc/quaternion.hpp>

namespace rl {
namespace {

constexpr double roundedDigits = 0.02;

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

Pose Pose::fromEuler(const glm::dvec3& position, const glm::dvec3& rollPitchYawDeg)
{
    return {glm::mat3_cast(glm::dquat(glm::radians(rollPitchYawDeg))), position};
}

Pose Pose::fromQuaternion(const glm::dvec3& position, double w, double x, double y, double z)
{
    const glm::dquat turn(w, x, y, z);
    if (!(std::abs(glm::length(turn) - 1) < roundedDigits))
        fail("the quaternion has length {:g}, not 1", glm::length(turn));
    return {glm::mat3_cast(glm::normalize(turn)), checkedPosition(position)};
}

Pose Pose::fromRows(const std::array<double, 12>& rows)
{
    const auto& m = rows;
    glm::dmat3 rotation(m[0], m[4], m[8], m[1], m[5], m[9], m[2], m[6], m[10]);
    if (!(skew(rotation) < 3 * roundedDigits) || glm::determinant(rotation) < 0)
        fail("the 3x3 part is not a rotation");
    if (skew(rotation) > 1e-12) // the inverse must be the transpose
        rotation = glm::mat3_cast(glm::normalize(glm::quat_cast(rotation)));
    return {rotation, checkedPosition({m[3], m[7], m[11]})};
}

glm::dvec3 Pose::rollPitchYawDeg() const
{
    return glm::degrees(glm::eulerAngles(glm::quat_cast(rotation))) + 0.0; // adding 0 turns -0 into 0
}

std::array<double, 4> Pose::quaternionWxyz() const
{
    const glm::dquat turn = glm::quat_cast(rotation);
    return {turn.w, turn.x, turn.y, turn.z};
}

std::array<double, 12> Pose::rows() const
{
    std::array<double, 12> result{};
    for (int i = 0; i < 12; ++i)
        result[i] = i % 4 == 3 ? position[i / 4] : rotation[i % 4][i / 4];
    return result;
}

Pose Pose::inverse() const
{
    const glm::dmat3 back = glm::transpose(rotation);
    return {back, -(back * position)};
}

} // namespace rl
