// Points ready to project: float32 coordinates relative to a double-precision origin, so that a UTM
// map keeps its millimetres. A point with no return has NaN coordinates, and keeps its place.
#pragma once

#include "core/Table.h"

#include <functional>

namespace rangeloom {

struct PointCloud {
    std::int64_t size = 0;
    std::array<SharedArray<float>, 3> axes; // x, y and z, padded with NaN to whole blocks
    glm::dvec3 origin{0.0};
    std::vector<Field> fields;       // all but x, y and z
    std::optional<Pose> viewpoint;   // where the sensor stood among the points
    std::optional<Pose> poseInWorld; // the file's viewpoint, if it is not that; only Cloud uses it
    std::int64_t gridWidth = 0;      // the points in each row of an organised cloud; else 0
    std::int64_t carrierPoints = 0;  // of those with no return, the ones that were dropped as the carrier's
    std::string format;
    std::vector<std::string> notes;
    LasFramePtr las;

    // Coordinates are left uninitialised, but for the padding.
    static PointCloud withSize(std::int64_t size);

    // Takes over the table's storage. Points that are not finite, or exactly (0, 0, 0), become NaN.
    // A part of a file takes the `origin` of the whole.
    static PointCloud fromTable(Table table, const std::optional<glm::dvec3>& origin = {});

    // Unless `coordinates` gives their type, it is float32 where that changes none of them, else float64.
    Table toTable(std::optional<Scalar> coordinates = {}) const;

    PointArrays arrays() const { return {axes[0].data(), axes[1].data(), axes[2].data(), size}; }
    bool isValid(std::int64_t i) const { return axes[0][i] == axes[0][i]; }
    glm::dvec3 point(std::int64_t i) const { return origin + glm::dvec3(axes[0][i], axes[1][i], axes[2][i]); }
    void setPoint(std::int64_t i, const glm::dvec3& point) const;

    // The named points with their fields; -1 gives an empty one.
    PointCloud gathered(const SharedArray<std::int32_t>& indices) const;

    // Normals turn with the points.
    PointCloud transformed(const Pose& motion, const glm::dvec3& newOrigin) const;
};

// The origin for a table's points: zero, or whole metres near the bulk of them if they are far from it.
glm::dvec3 originOf(const Table& table);

// The same for rows that are not in memory. `firstUsable(begin, end)` is firstUsablePoint() of those rows.
using FirstUsable = std::function<std::optional<glm::dvec3>(std::int64_t, std::int64_t)>;
glm::dvec3 originOf(std::int64_t rows, const FirstUsable& firstUsable);
std::optional<glm::dvec3> firstUsablePoint(const Table& table, std::int64_t begin, std::int64_t end);

// The cloud with the sensor at the origin of its coordinates, and no viewpoint.
PointCloud inSensorFrame(const PointCloud& cloud);

// The origin for points around `position`: zero, unless float32 would lose millimetres there.
glm::dvec3 originNear(const glm::dvec3& position);

} // namespace rangeloom
