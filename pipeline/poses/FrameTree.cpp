#include "pipeline/poses/FrameTree.h"

#include "core/Geometry.h"

namespace rangeloom {

bool isWorldFrameName(std::string_view name)
{
    constexpr std::array<std::string_view, 9> world{"map", "odom", "world", "earth", "utm",
                                                    "enu", "ned",  "init",  "global"};
    constexpr std::array<std::string_view, 6> carried{"laser", "lidar", "link", "sensor", "base", "body"};
    const std::string last = lowered(name.substr(name.rfind('/') + 1));
    const std::vector<std::string_view> parts = words(last, "_- 0123456789");
    return std::ranges::find_first_of(parts, world) != parts.end() &&
           std::ranges::find_first_of(parts, carried) == parts.end();
}

bool isStaticTransformTopic(const Channel& topic)
{
    return topic.kind == MessageKind::Transforms && topic.topic.find("static") != std::string::npos;
}

bool isFixedLink(const PoseStream& stream)
{
    return isStaticTransformTopic(*stream.topic) ||
           std::ranges::adjacent_find(stream.poses, std::not_equal_to()) == stream.poses.end();
}

std::optional<Pose> FrameTree::Link::at(double timeS) const
{
    const std::vector<double>& times = motion.timesS();
    if (!moves())
        return motion.poses()[0];
    if (!isCorrection)
        return motion.at(timeS);
    const size_t next = std::ranges::upper_bound(times, timeS) - times.begin();
    if (next == 0 || next == times.size())
        return next == 0 ? motion.poses().front() : motion.poses().back();
    return interpolated(motion.poses()[next - 1], motion.poses()[next],
                        (timeS - times[next - 1]) / (times[next] - times[next - 1]));
}

std::optional<Pose> FrameTree::Chain::at(double timeS) const
{
    std::array<Pose, 2> inAncestor;
    for (int end = 0; end < 2; ++end) {
        for (const Link* link : end == 0 ? up : down) {
            const std::optional<Pose> step = link->at(timeS);
            if (!step)
                return std::nullopt;
            inAncestor[end] = *step * inAncestor[end];
        }
    }
    return down.empty() ? inAncestor[0] : inAncestor[1].inverse() * inAncestor[0];
}

std::vector<double> FrameTree::Chain::timesS() const
{
    const Link* busiest = nullptr;
    for (const auto* links : {&up, &down}) {
        for (const Link* link : *links) {
            if (link->moves() && (!busiest || link->motion.poses().size() > busiest->motion.poses().size()))
                busiest = link;
        }
    }
    return busiest ? busiest->motion.timesS() : std::vector<double>();
}

FrameTree::FrameTree(const std::vector<PoseStream>& streams, const Channel* moving)
{
    // Where two streams give a frame a parent, the one that moves holds, and of those the longer. Of static
    // ones, that of the same robot does, whose topic starts as the moving one's.
    using Rank = std::tuple<bool, bool, size_t>;
    std::map<std::string, Rank> ranks;
    for (const PoseStream& stream : streams) {
        const bool isStatic = isStaticTransformTopic(*stream.topic);
        const Rank rank{!isStatic, moving && stream.topic->topic.starts_with(moving->topic),
                        stream.poses.size()};
        if ((!isStatic && stream.topic != moving) || stream.child == stream.parent ||
            rank <= ranks[stream.child])
            continue;
        ranks[stream.child] = rank;
        const bool isCorrection = isWorldFrameName(stream.parent) && isWorldFrameName(stream.child);
        m_links[stream.child] = {stream.parent, stream.topic,
                                 isFixedLink(stream) ? Trajectory({stream.poses.back()})
                                                     : Trajectory(stream.poses, stream.timesS),
                                 isCorrection};
    }
    // A mount that was given the wrong way round, from the sensor to the body, lost to the body's motion
    // above.
    for (const PoseStream& stream : streams) {
        if (isStaticTransformTopic(*stream.topic) && !m_links.contains(stream.parent) &&
            !isWorldFrameName(stream.parent) && m_links.contains(stream.child) &&
            m_links.at(stream.child).parent != stream.parent)
            m_links[stream.parent] = {stream.child, stream.topic, Trajectory({stream.poses.back().inverse()}),
                                      false};
    }
}

std::vector<std::string> FrameTree::lineOf(const std::string& frame) const
{
    constexpr size_t deepest = 64;
    std::vector<std::string> line{frame};
    for (auto link = m_links.find(frame); link != m_links.end() && line.size() < deepest;
         link = m_links.find(line.back())) {
        if (std::ranges::count(line, link->second.parent) > 0) // a loop
            break;
        line.push_back(link->second.parent);
    }
    return line;
}

std::optional<FrameTree::Chain> FrameTree::chain(const std::string& target, const std::string& source) const
{
    const std::vector<std::string> fromSource = lineOf(source), fromTarget = lineOf(target);
    const auto common = std::ranges::find_first_of(fromSource, fromTarget);
    if (common == fromSource.end())
        return std::nullopt;
    Chain chain;
    for (auto frame = fromSource.begin(); frame != common; ++frame)
        chain.up.push_back(&m_links.at(*frame));
    for (auto frame = fromTarget.begin(); *frame != *common; ++frame)
        chain.down.push_back(&m_links.at(*frame));
    return chain;
}

} // namespace rangeloom
