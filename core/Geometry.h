// Poses in the terms of GLM, which the public headers do without, and in those of the stages.
#pragma once

#include "core/Vec3.h"
#include "rangeloom/Pose.h"

#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace rangeloom {

inline glm::dvec3 toGlm(const Vector3& v)
{
    return {v.x, v.y, v.z};
}

inline glm::dvec3 positionOf(const Pose& pose)
{
    return toGlm(pose.position);
}

inline glm::dmat3 rotationOf(const Pose& pose)
{
    return {toGlm(pose.axes[0]), toGlm(pose.axes[1]), toGlm(pose.axes[2])};
}

inline Pose poseOf(const glm::dmat3& rotation, const glm::dvec3& position)
{
    return {{rotation[0], rotation[1], rotation[2]}, position};
}

inline glm::dvec3 operator*(const Pose& pose, const glm::dvec3& point)
{
    return rotationOf(pose) * point + positionOf(pose);
}

inline double distanceBetween(const Pose& a, const Pose& b)
{
    return glm::distance(positionOf(a), positionOf(b));
}

// The axis of its rotation, as long as the angle in radians.
glm::dvec3 rotationVectorOf(const Pose& pose);
glm::dmat3 rotationAbout(const glm::dvec3& rotationVector);

// `share` of the way from one to the other, along a line and an arc; it may lie outside 0 to 1.
Pose interpolated(const Pose& from, const Pose& to, double share);

double degreesBetween(const Pose& a, const Pose& b);

// How far apart two poses are. A turn counts by how far it moves something at `leverM`.
double motionBetweenM(const Pose& a, const Pose& b, double leverM = 10);

// The same azimuth, in (-180, 180].
inline double wrappedDeg(double azimuthDeg)
{
    return azimuthDeg - 360 * std::ceil((azimuthDeg - 180) / 360);
}

struct Box {
    glm::dvec3 low{0.0}, high{0.0};
};

inline Vec3 toFloat(const Vector3& v)
{
    return {float(v.x), float(v.y), float(v.z)};
}

// For points whose float32 coordinates are relative to `origin`.
inline SensorFrame frameOf(const Pose& pose, const glm::dvec3& origin)
{
    return {toFloat(positionOf(pose) - origin), toFloat(pose.axes[0]), toFloat(pose.axes[1]),
            toFloat(pose.axes[2])};
}

} // namespace rangeloom
