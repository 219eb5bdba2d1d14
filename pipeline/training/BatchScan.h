// One scan of a batch: a caller's points with any fields, where they lie; or a Cloud.
#pragma once

#include "core/PointCloud.h"
#include "gpu/training/StridedValues.h"
#include "rangeloom/Cloud.h"

namespace rangeloom {

class BatchScan {
public:
    explicit BatchScan(const Cloud& cloud);

    // An array of `columns` values a point, which start with the view's x, y and z. The rest are named as in
    // a .bin file: intensity, value5, value6 and so on.
    BatchScan(const PointsView& points, std::int64_t columns, std::int64_t columnStrideBytes);

    // One value for each point, in the same memory, in place of any field of that name.
    void setField(const std::string& name, const StridedValues& values);

    const PointsView& points() const { return m_points; }
    PointsView withIntensity() const;                             // if it has one, of float32
    const std::vector<Field>& fields() const { return m_fields; } // their names and types alone

    // Null unless the channel is a field of one plain number a point.
    const StridedValues* valuesOf(const std::string& channel) const;
    const StridedValues& requireValuesOf(const std::string& channel) const;

    // Whether points() and `pose` say all that a Cloud would of where the points and the sensor are.
    bool needsNoSurvey() const;
    // Whether points() has the coordinates, and not their offsets from a distant origin.
    bool hasPlainCoordinates() const { return !m_cloud || m_cloud->origin == glm::dvec3(0.0); }
    Pose statedPose() const { return pose.value_or(m_cloud ? m_cloud->viewpoint.value_or(Pose()) : Pose()); }

    // Copies a caller's points, which must be on the host. As in a .bin file, the last of five columns is
    // named ring if it could be that; only a survey, which tests it against the geometry, goes by that name.
    enum class RingColumn { Renamed, AlsoAsStated };
    Cloud cloud(RingColumn column = RingColumn::Renamed) const;

    std::optional<Pose> pose; // of the sensor, among the points

private:
    PointsView m_points;
    std::vector<Field> m_fields; // those of a cloud have their values too
    std::vector<StridedValues> m_values;
    std::optional<PointCloud> m_cloud;
    bool m_hasFiveColumns = false;
};

} // namespace rangeloom
