// ROS's tree of frames of reference, as a recording's tf messages give it.
#pragma once

#include "io/recordings/RecordedPoses.h"
#include "rangeloom/Trajectory.h"

namespace rangeloom {

// By ROS's conventions: map, odom, world, camera_init and the like.
bool isWorldFrameName(std::string_view name);

bool isStaticTransformTopic(const Channel& topic);

// On a static topic; or sent again and again unchanged, as ROS 1 does on /tf.
bool isFixedLink(const PoseStream& stream);

class FrameTree {
public:
    struct Link {
        std::string parent;
        const Channel* topic;
        Trajectory motion; // one pose, if it never changes
        bool isCorrection; // between two world frames, as from odom to map: it is sent seldom, and holds
                           // meanwhile

        bool moves() const { return motion.poses().size() > 1; }
        std::optional<Pose> at(double timeS) const;
    };

    // The links between two frames.
    struct Chain {
        std::vector<const Link*> up,
            down; // from each end to their common ancestor: the source's, and the target's

        // The pose of the source in the target.
        std::optional<Pose> at(double timeS) const;
        // Of the link that changes most often; empty if none moves.
        std::vector<double> timesS() const;
    };

    // From the static topics, and from `moving` unless that is null.
    FrameTree(const std::vector<PoseStream>& streams, const Channel* moving);

    const std::map<std::string, Link>& links() const { return m_links; } // by their child

    // The frame itself, its parent, and so on.
    std::vector<std::string> lineOf(const std::string& frame) const;

    std::optional<Chain> chain(const std::string& target, const std::string& source) const;

private:
    std::map<std::string, Link> m_links;
};

} // namespace rangeloom
