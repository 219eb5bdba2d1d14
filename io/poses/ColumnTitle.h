// What one title in a table of poses says of its column.
#pragma once

#include <optional>
#include <string_view>

namespace rangeloom {

struct ColumnTitle {
    enum Role {
        Other, // a velocity, a covariance, a remark
        Position,
        Quaternion,
        NumberedQuaternion, // q0 to q4, which does not say where w is
        Angle,
        MatrixEntry,
        Time,
        Nanoseconds,
        Index,
        Body, // ROS's child frame
    };

    Role role = Other;
    int part = 0; // x, y, z and w; roll, pitch and yaw; q's number; or ten times the row, plus the column
    int rank = 0; // of several titles for one thing, the highest is meant
    bool isBare = false;              // just "x", "y", "z" or "w"
    std::optional<double> scale = {}; // to metres, degrees or seconds, where it names a unit

    bool isOfPose() const { return role >= Position && role <= MatrixEntry; }
};

// "field.pose.pose.position.x", "q_RS_w []", "yawDeg". Letter case and punctuation do not matter.
ColumnTitle titleOf(std::string_view text);

} // namespace rangeloom
