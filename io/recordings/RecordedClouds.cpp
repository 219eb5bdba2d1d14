#include "io/recordings/RecordedClouds.h"

#include "core/Limits.h"
#include "io/recordings/CloudMessages.h"

namespace rangeloom {
namespace {

// What turns messages of this type into clouds; null unless they are a LiDAR's.
const char* decoderOf(const Channel& topic)
{
    const std::string type = lowered(topic.type);
    const auto has = [&](const char* word) { return type.find(word) != std::string::npos; };
    if (has("laserscan"))
        return "a node that uses laser_geometry";
    if (!has("packet") && !has("velodynescan") && !has("pandarscan") && !has("udpframe") &&
        !has("rslidarscan"))
        return nullptr;
    return has("velodyne")                 ? "velodyne_pointcloud's transform node, or Nebula"
           : has("ouster")                 ? "ouster_ros's replay launch file"
           : has("pandar") || has("hesai") ? "Hesai's ROS driver, or Nebula"
           : has("rslidar")                ? "rslidar_sdk"
                                           : "the sensor's ROS driver";
}

[[noreturn]] void refuseWithoutClouds(const Recording& recording)
{
    for (const Channel& topic : recording.topics()) {
        if (const char* decoder = decoderOf(topic); decoder && topic.count > 0)
            throw FileError(recording.path(),
                            fmt::format("it holds no clouds, only the sensor's raw packets or ranges: '{}' "
                                        "is of {}. To get clouds, play it "
                                        "through {}, and record the PointCloud2 topic that this publishes",
                                        topic.topic, topic.type, decoder));
    }
    const std::vector<const Channel*> others = recording.topicsWith([](MessageKind) { return true; });
    throw FileError(
        recording.path(),
        "it holds no PointCloud2 or Livox CustomMsg, as ROS 1 or CDR messages; " +
            (others.empty() ? "no whole message can be found in it" : "its topics are " + namesText(others)) +
            (recording.notes().empty() ? "" : ". " + recording.notes()[0]));
}

std::int64_t stampOrLogTime(const MessageHeader& header, const Message& message)
{
    return header.stampNs != 0 ? header.stampNs : message.logNs;
}

} // namespace

const Channel& cloudTopicOf(const Recording& recording, const std::string& name)
{
    const std::vector<const Channel*> all = recording.topicsWith(isCloudKind),
                                      named = recording.topicsWith(isCloudKind, name);
    if (all.empty())
        refuseWithoutClouds(recording);
    if (named.empty())
        fail<UsageError>("{}: it has no clouds on '{}'; ReadOptions::topic takes one of {}",
                         recording.path().string(), printable(name), namesText(all));
    if (named.size() > 1 && name.empty())
        fail<UsageError>("{}: it has {} topics of clouds; choose one with ReadOptions::topic from {}",
                         recording.path().string(), all.size(), namesText(all));
    if (named[0]->count > limits::scans)
        throw FileError(recording.path(),
                        fmt::format("it is past the limit of {} frames", countText(limits::scans)));
    return *named[0];
}

MessageHeader readCloudHeader(const Recording& recording, const Message& message)
{
    constexpr std::int64_t headerBytes = limits::nameBytes + 32;
    MessageHeader header =
        MessageCursor(recording.read(message, headerBytes).view, message.encoding).header();
    header.stampNs = stampOrLogTime(header, message);
    return header;
}

StoredScans recordedClouds(const RecordingPtr& recording, const Channel& topic)
{
    constexpr std::int64_t unknown = INT64_MIN;
    // Reading a frame gives its stamp too, which would otherwise take unpacking its chunk again.
    const auto stamps = std::make_shared<std::vector<std::atomic<std::int64_t>>>(topic.count);
    std::fill(stamps->begin(), stamps->end(), unknown);
    StoredScans scans{.format = fmt::format("{}, {}", recording->format(), topic.type),
                      .count = topic.count,
                      .topic = topic.topic,
                      .path = recording->path(),
                      .files = recording->files(),
                      .notes = recording->notes()};
    scans.read = [recording, &topic, stamps](std::int64_t index, const Progress&) {
        const Message& message = topic.messages[index];
        const Bytes bytes = recording->read(message, wholeMessage);
        MessageCursor cursor(bytes.view, message.encoding);
        (*stamps)[index] = stampOrLogTime(cursor.header(), message);
        return takeCloud(cursor, message.kind);
    };
    scans.stampNs = [recording, &topic, stamps](std::int64_t index) {
        try {
            if ((*stamps)[index] == unknown)
                (*stamps)[index] = readCloudHeader(*recording, topic.messages[index]).stampNs;
            return (*stamps)[index].load();
        } catch (const DataError&) { // reported when the frame is read
            return topic.messages[index].logNs;
        }
    };
    return scans;
}

std::string stampText(std::int64_t stampNs)
{
    return fmt::format("{}{}.{:09}", stampNs < 0 ? "-" : "", std::abs(stampNs / nanosecondsPerSecond),
                       std::abs(stampNs % nanosecondsPerSecond));
}

double secondsOfStamp(std::int64_t stampNs)
{
    const std::int64_t wholeSeconds = stampNs / nanosecondsPerSecond;
    return double(wholeSeconds) + double(stampNs % nanosecondsPerSecond) / nanosecondsPerSecond;
}

} // namespace rangeloom
