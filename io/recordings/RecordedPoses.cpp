#include "io/recordings/RecordedPoses.h"

#include "core/Limits.h"
#include "io/recordings/RecordedClouds.h"

namespace rangeloom {
namespace {

struct StampedPose {
    MessageHeader header;
    std::string child;
    std::optional<Pose> pose = {}; // unset if its numbers are none
};

StampedPose takeStampedPose(MessageCursor& cursor, MessageKind kind)
{
    StampedPose stamped{cursor.header(), kind == MessageKind::PoseStamped ? "" : cursor.frameName()};
    std::array<double, 7> numbers{};
    for (double& number : numbers)
        number = cursor.number<double>();
    try {
        const auto [x, y, z, qx, qy, qz, qw] = numbers;
        stamped.pose = Pose::fromQuaternion({x, y, z}, qw, qx, qy, qz);
    } catch (const DataError&) { // as a node publishes before it has a pose
        stamped.pose.reset();
    }
    return stamped;
}

std::vector<StampedPose> readPoseMessage(const Recording& recording, const Message& message)
{
    const Bytes bytes = recording.read(message, limits::headerBytes);
    MessageCursor cursor(bytes.view, message.encoding);
    std::vector<StampedPose> poses;
    for (auto count = message.kind == MessageKind::Transforms ? cursor.number<std::uint32_t>() : 1; count > 0;
         --count)
        poses.push_back(takeStampedPose(cursor, message.kind));
    return poses;
}

// Sorts the poses of many messages, which come on any thread and in any order, into streams.
class StreamCollector {
public:
    // `place` is the message's among all, which orders poses of one stamp.
    void add(const Channel* topic, const Message& message, size_t place,
             const std::vector<StampedPose>& poses)
    {
        const std::lock_guard lock(m_mutex);
        for (const auto& [header, child, pose] : poses) {
            if (!pose) {
                ++unusable;
                continue;
            }
            m_samples[{topic, header.frame, child}].push_back(
                {place, secondsOfStamp(header.stampNs != 0 ? header.stampNs : message.logNs), *pose});
            if (m_samples.size() > limits::topics || ++m_count > limits::usedMessages)
                fail("it is past the limits of {} frames of reference and {} poses",
                     countText(limits::topics), countText(limits::usedMessages));
        }
    }

    std::vector<PoseStream> takeStreams()
    {
        std::vector<PoseStream> streams;
        for (auto& [key, samples] : m_samples) {
            const auto& [topic, parent, child] = key;
            PoseStream& stream = streams.emplace_back(PoseStream{topic, parent, child});
            std::ranges::stable_sort(samples, {}, &Sample::place);
            for (const Sample& sample : std::exchange(samples, {})) {
                stream.poses.push_back(sample.pose);
                stream.timesS.push_back(sample.timeS);
            }
        }
        return streams;
    }

    std::atomic<std::int64_t> unusable = 0;

private:
    struct Sample {
        size_t place;
        double timeS;
        Pose pose;
    };

    std::mutex m_mutex;
    std::map<std::tuple<const Channel*, std::string, std::string>, std::vector<Sample>> m_samples;
    std::int64_t m_count = 0;
};

} // namespace

RecordedPoses readRecordedPoses(const Recording& recording, const std::vector<const Channel*>& poseTopics,
                                const Channel& cloudTopic, const Progress& progress)
{
    std::vector<Message> messages = cloudTopic.messages;
    std::vector<const Channel*> topics(messages.size(), &cloudTopic);
    for (const Channel* topic : poseTopics) {
        messages.insert(messages.end(), topic->messages.begin(), topic->messages.end());
        topics.resize(messages.size(), topic);
    }
    RecordedPoses recorded;
    recorded.clouds.resize(cloudTopic.messages.size());
    StreamCollector collector;
    const auto take = [&](size_t i) {
        std::vector<StampedPose> poses;
        try {
            if (i < recorded.clouds.size())
                recorded.clouds[i] = readCloudHeader(recording, messages[i]);
            else
                poses = readPoseMessage(recording, messages[i]);
        } catch (const DataError&) { // a frame's damage is reported when it is read
            collector.unusable += i >= recorded.clouds.size();
        }
        collector.add(topics[i], messages[i], i, poses);
    };
    withFile(recording.path(), [&] { Recording::forEach(messages, take, "Reading the poses", progress); });
    recorded.streams = collector.takeStreams();
    recorded.unusable = collector.unusable;
    return recorded;
}

} // namespace rangeloom
