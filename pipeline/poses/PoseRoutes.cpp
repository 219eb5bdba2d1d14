#include "pipeline/poses/PoseRoutes.h"

namespace rangeloom {
namespace {

constexpr size_t mostRoutes = 64;

} // namespace

PoseRoutes::PoseRoutes(const std::vector<PoseStream>& streams, const std::string& cloudFrame,
                       const Channel* named, const std::optional<Pose>& extrinsic)
    : m_frame(cloudFrame), m_isNamed(named != nullptr), m_extrinsic(extrinsic)
{
    constexpr size_t mostTrees = 8;
    std::vector<const Channel*> treeTopics; // each robot may have its own /tf
    const Channel* staticTopic = nullptr;
    for (const PoseStream& stream : streams) {
        if (stream.topic->type.ends_with("Odometry") && stream.child != stream.parent &&
            stream.parent != cloudFrame)
            m_odometryParents.insert(stream.parent);
        const bool isFixed = stream.topic->kind == MessageKind::Transforms && isFixedLink(stream);
        if (isFixed && !isWorldFrameName(stream.parent))
            m_carried.insert(stream.child);
        if (isStaticTransformTopic(*stream.topic))
            staticTopic = stream.topic;
        else if (stream.topic->kind == MessageKind::Transforms &&
                 std::ranges::count(treeTopics, stream.topic) == 0)
            treeTopics.push_back(stream.topic);
    }
    if (named && named->kind == MessageKind::Transforms)
        treeTopics = {named};
    else if (treeTopics.empty())
        treeTopics = {staticTopic};
    treeTopics.resize(std::min(mostTrees, treeTopics.size()));
    for (const Channel* topic : treeTopics) {
        const FrameTree& tree = m_trees.emplace_back(streams, topic);
        if (topic && (!named || named == topic))
            addTransformRoutes(tree, *topic);
    }
    const auto linksCloud = [&](const FrameTree& tree) { return tree.lineOf(m_frame).size(); };
    for (const MessageKind kind : {MessageKind::Odometry, MessageKind::PoseStamped}) {
        for (const PoseStream& stream : streams) {
            if (stream.topic->kind == kind && (!named || named == stream.topic))
                addStreamRoutes(*std::ranges::max_element(m_trees, {}, linksCloud), stream);
        }
    }
    std::ranges::stable_sort(m_routes, {}, [](const PoseRoute& route) {
        return std::pair(route.timesS.empty(), !route.assumption.empty());
    });
}

bool PoseRoutes::isWorld(const std::string& frame) const
{
    return (isWorldFrameName(frame) && !m_carried.contains(frame)) || m_odometryParents.contains(frame);
}

// The cloud's frame, and those that carry it, up to the world.
std::vector<std::string> PoseRoutes::bodiesUnderCloud(const FrameTree& tree) const
{
    std::vector<std::string> line = tree.lineOf(m_frame);
    line.erase(std::ranges::find_if(line, [&](const std::string& frame) { return isWorld(frame); }),
               line.end());
    return line;
}

void PoseRoutes::addTransformRoutes(const FrameTree& tree, const Channel& topic)
{
    const auto add = [&](const std::string& world, const std::string& body) {
        if (const std::optional<FrameTree::Chain> chain = tree.chain(world, body))
            addRoute(
                tree, topic, world, body, [chain = *chain](double timeS) { return chain.at(timeS); },
                chain->timesS());
    };
    // The body is what the last moving link above the cloud carries; or without one, the topmost frame.
    const std::vector<std::string> line = tree.lineOf(m_frame), bodies = bodiesUnderCloud(tree);
    const auto moves = [&](const std::string& frame) {
        return frame != line.back() && tree.links().at(frame).moves();
    };
    const size_t before = m_routes.size();
    if (!bodies.empty()) {
        const auto moving = std::ranges::find_if(bodies, moves);
        const std::string& body = moving == bodies.end() ? bodies.back() : *moving;
        for (auto world = line.rbegin(); *world != body; ++world) {
            if (isWorld(*world) || world == line.rbegin())
                add(*world, body);
        }
        for (const auto& [child, link] : tree.links()) { // a tree may also hang the world below the robot
            if (isWorld(child) && std::ranges::count(line, child) == 0 && m_routes.size() == before)
                add(child, body);
        }
    }
    if (std::any_of(m_routes.begin() + std::ptrdiff_t(before), m_routes.end(),
                    [](auto& route) { return !route.timesS.empty(); }))
        return;
    // The tree does not show how the cloud's frame moves, so each body that moves in a world is a candidate.
    for (const auto& [child, link] : tree.links()) {
        if (link.moves() && !link.isCorrection &&
            (isWorld(link.parent) || (m_isNamed && !tree.chain(child, m_frame))))
            add(cloudsAreInWorld() ? link.parent : tree.lineOf(child).back(), child);
    }
}

void PoseRoutes::addStreamRoutes(const FrameTree& tree, const PoseStream& stream)
{
    std::vector<std::string> bodies = bodiesUnderCloud(tree);
    const std::string name = lowered(stream.topic->topic);
    const bool isWish =
        std::ranges::any_of(std::array{"goal", "target", "setpoint", "initialpose"},
                            [&](const char* word) { return name.find(word) != std::string::npos; });
    const bool isOnRobot = !stream.parent.empty() && std::ranges::count(bodies, stream.parent) > 0;
    // Where the robot is to go, and where something is that it sees, are no poses of its own.
    if (m_routes.size() >= mostRoutes ||
        ((isWish || isOnRobot) && !m_isNamed && stream.topic->kind == MessageKind::PoseStamped))
        return;
    if (!stream.child.empty() || bodies.empty() || m_extrinsic) {
        bodies = {stream.child};
    } else { // the message does not say what it is the pose of, and that is most often base_link
        std::ranges::reverse(bodies);
        std::stable_partition(bodies.begin(), bodies.end(),
                              [](const std::string& body) { return body.ends_with("base_link"); });
    }
    const auto motion = std::make_shared<const Trajectory>(stream.poses, stream.timesS);
    for (const std::string& body : bodies)
        addRoute(
            tree, *stream.topic, stream.parent, body, [motion](double timeS) { return motion->at(timeS); },
            motion->timesS());
}

// `motion` is that of the body in the world. This adds the way from there to the sensor.
void PoseRoutes::addRoute(const FrameTree& tree, const Channel& topic, const std::string& world,
                          const std::string& body, const Motion& motion, std::vector<double> timesS)
{
    const std::optional<FrameTree::Chain> toClouds =
        cloudsAreInWorld() ? tree.chain(m_frame, world) : FrameTree::Chain();
    if (!toClouds || m_routes.size() >= mostRoutes)
        return;
    const std::optional<FrameTree::Chain> mount =
        m_extrinsic || cloudsAreInWorld() ? std::nullopt : tree.chain(body, m_frame);
    const auto passesWorld = [&](const FrameTree::Link* link) { return isWorld(link->parent); };
    const bool isChained = mount && std::ranges::none_of(mount->up, passesWorld);
    PoseRoute route{
        topic.topic, (body.empty() ? "in '" : "of '" + body + "' in '") + world + "'", {}, std::move(timesS)};
    if (m_extrinsic) {
        route.words += ", taken to the LiDAR's frame by ScanOptions::extrinsic";
    } else if (isChained && body != m_frame) {
        route.words += fmt::format(", chained to '{}'", m_frame);
    } else if (!isChained && !cloudsAreInWorld()) {
        route.assumption =
            fmt::format("no transform leads from '{}' to the clouds' frame '{}'", body, m_frame);
        route.words += fmt::format("; {}, so the two are taken to be one (a straight drive cannot show "
                                   "otherwise; ScanOptions::extrinsic gives the LiDAR's place)",
                                   route.assumption);
    }
    route.poseAt = [=, &tree, extrinsic = m_extrinsic](const std::string& frame,
                                                       double timeS) -> std::optional<Pose> {
        // Several sensors may share a topic.
        const std::optional<FrameTree::Chain> own = isChained ? tree.chain(body, frame) : FrameTree::Chain();
        const std::optional<Pose> ofWorld = toClouds->at(timeS), ofBody = motion(timeS),
                                  onBody = own ? own->at(timeS) : std::nullopt;
        return ofWorld && ofBody && onBody ? std::optional(*ofWorld * *ofBody * extrinsic.value_or(*onBody))
                                           : std::nullopt;
    };
    m_routes.push_back(std::move(route));
}

} // namespace rangeloom
