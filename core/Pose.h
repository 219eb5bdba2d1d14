// A rigid motion in double precision. A sensor's pose takes points from its frame to the cloud's.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>

namespace rl {

struct Pose {
    glm::dmat3 rotation{1.0};
    glm::dvec3 position{0.0};

    // R = Rz(yaw) Ry(pitch) Rx(roll).
    static Pose fromEuler(const glm::dvec3& position, const glm::dvec3& rollPitchYawDeg);

    // These two throw unless given a rotation (allowing for rounded digits) and a finite position.
    static Pose fromQuaternion(const glm::dvec3& position, double w, double x, double y, double z);
    static Pose fromRows(const std::array<double, 12>& rows);

    glm::dvec3 rollPitchYawDeg() const;
    std::array<double, 4> quaternionWxyz() const;
    std::array<double, 12> rows() const; // the 3x4 matrix [R | t], row by row

    Pose inverse() const;
    glm::dvec3 operator*(const glm::dvec3& point) const { return rotation * point + position; }
    Pose operator*(const Pose& other) const { return {rotation * other.rotation, *this * other.position}; }
    bool operator==(const Pose&) const = default;
};

} // namespace rl
