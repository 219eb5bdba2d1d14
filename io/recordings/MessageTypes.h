// The ROS messages that Rangeloom reads, and the two ways in which they are stored.
#pragma once

#include <cstdint>
#include <string_view>

namespace rangeloom {

constexpr std::int64_t nanosecondsPerSecond = 1'000'000'000;

enum class Encoding : std::uint8_t { Ros1, Cdr, Other };

enum class MessageKind : std::uint8_t {
    PointCloud2,
    LivoxCloud,
    Transforms,  // tf's list
    Odometry,    // or one TransformStamped, which starts alike
    PoseStamped, // with or without a covariance
    Other
};

inline Encoding encodingNamed(std::string_view name)
{
    return name == "ros1" ? Encoding::Ros1 : name == "cdr" ? Encoding::Cdr : Encoding::Other;
}

// Of "sensor_msgs/PointCloud2", or ROS 2's "sensor_msgs/msg/PointCloud2".
inline MessageKind kindOfType(std::string_view type)
{
    const std::string_view package = type.substr(0, type.find('/')), name = type.substr(type.rfind('/') + 1);
    if (package == "sensor_msgs" && name == "PointCloud2")
        return MessageKind::PointCloud2;
    if (package.starts_with("livox") && name == "CustomMsg")
        return MessageKind::LivoxCloud;
    if ((package == "tf2_msgs" && name == "TFMessage") || (package == "tf" && name == "tfMessage"))
        return MessageKind::Transforms;
    if ((package == "nav_msgs" && name == "Odometry") ||
        (package == "geometry_msgs" && name == "TransformStamped"))
        return MessageKind::Odometry;
    if (package == "geometry_msgs" && (name == "PoseStamped" || name == "PoseWithCovarianceStamped"))
        return MessageKind::PoseStamped;
    return MessageKind::Other;
}

inline bool isCloudKind(MessageKind kind)
{
    return kind == MessageKind::PointCloud2 || kind == MessageKind::LivoxCloud;
}

inline bool isPoseKind(MessageKind kind)
{
    return !isCloudKind(kind) && kind != MessageKind::Other;
}

} // namespace rangeloom
