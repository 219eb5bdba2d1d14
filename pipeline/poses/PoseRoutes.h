// The ways in which a recording's topics may give its clouds their poses.
#pragma once

#include "pipeline/poses/FrameTree.h"

#include <set>

namespace rangeloom {

struct PoseRoute {
    std::string topic, words; // "/odom"; "'base_link' in 'odom', chained to 'lidar'"

    // The sensor's pose for a cloud in that frame of reference; unset where the topic has none.
    std::function<std::optional<Pose>(const std::string& frame, double timeS)> poseAt;

    std::vector<double> timesS = {}; // at which the poses were sent; empty if they never change
    std::string assumption = {};     // what only the scans can confirm, if anything
};

class PoseRoutes {
public:
    // With a `named` topic, all routes start from that. The routes refer to this object, and it to the
    // streams.
    PoseRoutes(const std::vector<PoseStream>& streams, const std::string& cloudFrame, const Channel* named,
               const std::optional<Pose>& extrinsic);

    // The likeliest first: tf, which ROS itself would use, then odometry, then bare poses.
    const std::vector<PoseRoute>& all() const { return m_routes; }

    // The clouds name a world frame as theirs, so a route only says where the sensor stood.
    bool cloudsAreInWorld() const { return isWorld(m_frame); }

private:
    using Motion = std::function<std::optional<Pose>(double timeS)>;

    bool isWorld(const std::string& frame) const;
    std::vector<std::string> bodiesUnderCloud(const FrameTree& tree) const;
    void addTransformRoutes(const FrameTree& tree, const Channel& topic);
    void addStreamRoutes(const FrameTree& tree, const PoseStream& stream);
    void addRoute(const FrameTree& tree, const Channel& topic, const std::string& world,
                  const std::string& body, const Motion& motion, std::vector<double> timesS);

    std::string m_frame;
    bool m_isNamed;
    std::optional<Pose> m_extrinsic;
    std::set<std::string> m_odometryParents;
    std::set<std::string> m_carried; // fixed to a frame that is no world, whatever their names
    std::list<FrameTree> m_trees;
    std::vector<PoseRoute> m_routes;
};

} // namespace rangeloom
