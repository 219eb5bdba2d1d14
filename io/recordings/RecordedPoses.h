// All that a recording says of where things were, and the headers of one topic's clouds, in one pass.
#pragma once

#include "io/recordings/MessageCursor.h"
#include "io/recordings/Recording.h"
#include "rangeloom/Pose.h"

#include <optional>

namespace rangeloom {

// The poses of one frame of reference in another, from one topic.
struct PoseStream {
    const Channel* topic;
    std::string parent, child; // the child is empty where the message has no place for it
    std::vector<Pose> poses = {};
    std::vector<double> timesS = {}; // in no order
};

struct RecordedPoses {
    std::vector<PoseStream> streams;
    std::vector<std::optional<MessageHeader>> clouds; // unset for one that is damaged
    std::int64_t unusable = 0;                        // poses that are damaged, or whose rotation is none
};

RecordedPoses readRecordedPoses(const Recording& recording, const std::vector<const Channel*>& poseTopics,
                                const Channel& cloudTopic, const Progress& progress);

} // namespace rangeloom
