// Positions and rigid motions, in metres and double precision. A sensor has x forward, y left and z up.
#pragma once

#include "rangeloom/Error.h"

#include <array>
#include <type_traits>

namespace rangeloom {

struct Vector3 {
    double x = 0, y = 0, z = 0;

    constexpr Vector3() = default;
    constexpr Vector3(double x, double y, double z) : x(x), y(y), z(z) {}

    // From any vector with three elements, such as Eigen's or GLM's.
    template <class Vector, class = std::enable_if_t<std::is_class_v<Vector>>,
              class = decltype(double(std::declval<const Vector&>()[2]))>
    Vector3(const Vector& v) : x(v[0]), y(v[1]), z(v[2])
    {
    }

    bool operator==(const Vector3& other) const { return x == other.x && y == other.y && z == other.z; }
    bool operator!=(const Vector3& other) const { return !(*this == other); }
};

// A sensor's pose takes points from the sensor's frame to the cloud's: p_cloud = R p_sensor + position.
struct RANGELOOM_API Pose {
    std::array<Vector3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}; // the columns of R: forward, left and up
    Vector3 position = {};

    // R = Rz(yaw) Ry(pitch) Rx(roll).
    static Pose fromEuler(const Vector3& position, const Vector3& rollPitchYawDeg);

    // These three throw DataError unless given a rotation (allowing for rounded digits) and a finite
    // position.
    static Pose fromQuaternion(const Vector3& position, double w, double x, double y, double z);
    static Pose fromRows(const std::array<double, 12>& rows);

    // From a 3x4 or 4x4 matrix that has matrix(row, column), such as an Eigen::Isometry3d.
    template <class Matrix>
    static Pose fromMatrix(const Matrix& matrix)
    {
        std::array<double, 12> rows{};
        for (int i = 0; i < 12; ++i)
            rows[i] = matrix(i / 4, i % 4);
        return fromRows(rows);
    }

    // Throws DataError unless the axes are a rotation, to float32's precision, and the position is finite.
    // Every call that takes a pose checks this.
    void validate() const;

    Vector3 rollPitchYawDeg() const;
    std::array<double, 4> quaternionWxyz() const;
    std::array<double, 12> rows() const; // the 3x4 matrix [R | position], row by row

    Pose inverse() const;
    Pose operator*(const Pose& other) const;
    Vector3 operator*(const Vector3& point) const;
    bool operator==(const Pose& other) const { return axes == other.axes && position == other.position; }
    bool operator!=(const Pose& other) const { return !(*this == other); }
};

} // namespace rangeloom
