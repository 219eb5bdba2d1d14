#include "pipeline/poses/SettleRecordedPoses.h"

#include "core/Interpolation.h"
#include "io/recordings/RecordedClouds.h"
#include "pipeline/poses/Agreement.h"
#include "pipeline/poses/ChooseReading.h"
#include "pipeline/poses/PoseRoutes.h"
#include "pipeline/scans/ScanFrame.h"

namespace rangeloom {
namespace {

// A route, with its pose for each frame.
struct RoutedPoses {
    const PoseRoute* route;
    std::vector<std::optional<Pose>> poses = {};
    std::int64_t posed = 0;

    std::vector<bool> hasPose() const
    {
        std::vector<bool> has(poses.size());
        std::transform(poses.begin(), poses.end(), has.begin(),
                       [](const auto& pose) { return pose.has_value(); });
        return has;
    }

    std::vector<Pose> posesOf(const ScanSource& scans) const
    {
        std::vector<Pose> own(scans.size());
        std::ranges::transform(scans.numbers, own.begin(),
                               [&](std::int64_t frame) { return poses[frame].value(); });
        return own;
    }
};

// Those that reach enough frames to be worth comparing; the ones that reach nearly all come first.
std::vector<RoutedPoses> followRoutes(const PoseRoutes& routes, const RecordedPoses& recorded,
                                      const Progress& progress)
{
    constexpr size_t mostCompared = 12;
    constexpr double enoughShare = 0.5, nearlyAll = 0.95;
    std::vector<RoutedPoses> all;
    double most = 1;
    for (const PoseRoute& route : routes.all()) {
        progress.check();
        RoutedPoses& routed = all.emplace_back(RoutedPoses{&route});
        for (const std::optional<MessageHeader>& cloud : recorded.clouds) {
            routed.poses.push_back(cloud ? route.poseAt(cloud->frame, secondsOfStamp(cloud->stampNs))
                                         : std::nullopt);
            routed.posed += routed.poses.back().has_value();
        }
        if (!route.timesS.empty()) // one that stands still has a pose at any time
            most = std::max(most, double(routed.posed));
    }
    std::erase_if(all, [&](const RoutedPoses& routed) { return double(routed.posed) < enoughShare * most; });
    std::stable_partition(all.begin(), all.end(), [&](const RoutedPoses& routed) {
        return double(routed.posed) >= nearlyAll * most;
    });
    all.resize(std::min(mostCompared, all.size()));
    return all;
}

std::string whyNoRoute(const PoseRoutes& routes, const ScanSource& scans, const std::string& frame,
                       const Channel* named)
{
    const auto moving =
        std::ranges::find_if(routes.all(), [](const PoseRoute& route) { return !route.timesS.empty(); });
    if (moving == routes.all().end())
        return named ? fmt::format("'{}' gives no poses of the clouds' frame '{}'", named->topic, frame)
                     : fmt::format("it has no Odometry, PoseStamped or /tf that moves the clouds' frame '{}'",
                                   frame);
    return fmt::format("'{}' has no pose at the stamp of any cloud: its poses run from {:.3f} to {:.3f} s, "
                       "{:.3g} s apart, and the "
                       "clouds from {:.3f} to {:.3f} s",
                       moving->topic, moving->timesS.front(), moving->timesS.back(),
                       typicalStep(moving->timesS), scans.timesS.front(), scans.timesS.back());
}

// On the frames that all the routes reach.
ChosenReading chooseRoute(const ScanSource& source, const std::vector<RoutedPoses>& routes,
                          bool namesWorldFrame, const Progress& progress)
{
    constexpr ClearLead lead{1.2, 0.005}; // no route is the usual one, so only noise is allowed for
    std::vector<bool> isCommon = routes[0].hasPose();
    size_t compared = 1;
    for (; compared < routes.size(); ++compared) {
        std::vector<bool> both = routes[compared].hasPose();
        std::transform(both.begin(), both.end(), isCommon.begin(), both.begin(), std::logical_and());
        if (std::count(both.begin(), both.end(), true) < std::min<std::int64_t>(2, source.size()))
            break;
        isCommon = both;
    }
    ScanSource common = source;
    common.leaveOut(isCommon);
    std::vector<std::vector<Pose>> poses;
    for (size_t i = 0; i < compared; ++i)
        poses.push_back(routes[i].posesOf(common));
    if (namesWorldFrame) { // some publishers name one for clouds that are still in the sensor's frame
        const ScanSource inWorld = takenInWorld(common, poses[0]);
        if (frameOfScans(poses[0], [&](std::int64_t i) { return inWorld.read(i, Labels::Skip); }) !=
            ScanFrame::Sensor)
            return {.hasScansInWorld = true};
    }
    ChosenReading chosen = chooseReading(common, std::vector<PoseReading>(compared), poses, progress, lead);
    if (common.size() != routes[chosen.reading].posed)
        chosen.agreement.reset();
    return chosen;
}

std::string routeNote(const std::vector<RoutedPoses>& routes, const ChosenReading& chosen, bool wasCompared)
{
    const PoseRoute& route = *routes[chosen.reading].route;
    std::string note = fmt::format("poses from '{}', {}", route.topic, route.words);
    if (chosen.hasScansInWorld)
        return note + "; the clouds are already in the world's frame, and are not moved again";
    if (routes.size() == 1)
        return note;
    return note + fmt::format(": of {} ways to get them, {}", routes.size(),
                              !wasCompared          ? "this is the likeliest"
                              : !chosen.isConfirmed ? "the scans show none to be better"
                              : chosen.reading > 0  ? "the scans agree best under this"
                                                    : "the scans agree under none better than this");
}

// As they must, to confirm a guess at the LiDAR's place. A wrong one shows most between scans far apart.
bool agreeClosely(const ScanSource& scans, const ChosenReading& chosen, const Progress& progress)
{
    constexpr double mostErrorM = 0.1;
    return chosen.isConfirmed && agreementOf(scans, progress).neighbours.errorM < mostErrorM &&
           QuickCheck(scans, progress).distantErrorM(scans.poses) < mostErrorM;
}

// With the motion between the frames, unless several sensors share the topic.
Trajectory trajectoryAlong(const PoseRoute& route, const ScanSource& source, const RecordedPoses& recorded,
                           const std::string& frame)
{
    std::vector<Pose> poses;
    std::vector<double> timesS;
    for (const double timeS : route.timesS) {
        if (const std::optional<Pose> pose = route.poseAt(frame, timeS)) {
            poses.push_back(*pose);
            timesS.push_back(timeS);
        }
    }
    const auto isOther = [&](const std::optional<MessageHeader>& cloud) {
        return cloud && cloud->frame != frame;
    };
    return poses.size() < 2 || std::ranges::any_of(recorded.clouds, isOther)
               ? Trajectory(source.poses, source.timesS)
               : Trajectory(poses, timesS);
}

} // namespace

void settleRecordedPoses(ScanSource& source, const Recording& recording, const Channel& clouds,
                         const Channel* named, const ScanOptions& options, const Progress& progress)
{
    std::vector<const Channel*> topics = recording.topicsWith(isPoseKind);
    std::erase_if(topics, [&](const Channel* topic) {
        return named && topic != named && topic->kind != MessageKind::Transforms;
    });
    const RecordedPoses recorded = readRecordedPoses(recording, topics, clouds, progress);
    std::optional<std::string> firstFrame;
    for (size_t i = 0; i < recorded.clouds.size(); ++i) {
        const std::optional<MessageHeader>& cloud = recorded.clouds[i];
        source.timesS.push_back(secondsOfStamp(cloud ? cloud->stampNs : clouds.messages[i].logNs));
        if (cloud && !firstFrame)
            firstFrame = cloud->frame;
    }
    if (recorded.unusable > 0)
        source.notes.push_back(fmt::format("passed over {} with damage, or with no valid rotation",
                                           counted(recorded.unusable, "pose")));

    const std::string frame = firstFrame.value_or("");
    const PoseRoutes routes(recorded.streams, frame, named, options.extrinsic);
    const std::vector<RoutedPoses> routed = followRoutes(routes, recorded, progress);
    source.isInWorldFrame = routes.cloudsAreInWorld();
    if (routed.empty()) {
        source.whyNoPoses = whyNoRoute(routes, source, frame, named);
        if (named)
            throw FileError(recording.path(), source.whyNoPoses);
        return;
    }
    const ChosenReading chosen = options.trustPoses
                                     ? ChosenReading{.hasScansInWorld = routes.cloudsAreInWorld()}
                                     : chooseRoute(source, routed, routes.cloudsAreInWorld(), progress);
    const RoutedPoses& taken = routed[chosen.reading];
    source.notes.push_back(routeNote(routed, chosen, !options.trustPoses));
    source.leaveOut(taken.hasPose());
    source.poses = taken.posesOf(source);
    if (chosen.hasScansInWorld)
        source = takenInWorld(source, source.poses);
    source.agreement = chosen.agreement;
    source.trajectory = std::make_shared<Trajectory>(trajectoryAlong(*taken.route, source, recorded, frame));
    if (!taken.route->assumption.empty() && !options.trustPoses && source.size() > 1 &&
        !agreeClosely(source, chosen, progress))
        source.poseDoubt =
            fmt::format("{}: {}, and the scans do not show that the two are one; give the LiDAR's place with "
                        "ScanOptions::extrinsic",
                        recording.path().string(), taken.route->assumption);
}

} // namespace rangeloom
