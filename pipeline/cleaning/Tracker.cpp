#include "pipeline/cleaning/Tracker.h"

namespace rangeloom {
namespace {

// Lengths here are those of the level scans.
constexpr double slowStepM = 0.5, fastStepM = 2; // from one scan to the next

Box boxOf(const ScanObject& object)
{
    const Vec3 low = object.box.low(), high = object.box.high();
    return {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
}

Box movedBox(const Box& box, const Pose& motion, double enlargement)
{
    const glm::dvec3 centre = motion * ((box.low + box.high) / 2.0) * enlargement;
    glm::dvec3 half(0.0);
    for (int axis = 0; axis < 3; ++axis)
        half += glm::abs(toGlm(motion.axes[axis])) * ((box.high[axis] - box.low[axis]) / 2 * enlargement);
    return {centre - half, centre + half};
}

bool liesWithin(const Box& inner, const Box& outer, const glm::dvec3& slackM)
{
    const glm::dvec3 beyond = glm::max(outer.low - inner.low, inner.high - outer.high) - slackM;
    return beyond.x <= 0 && beyond.y <= 0 && beyond.z <= 0;
}

// A quick test that nearly every pair of boxes fails.
bool isAnywhereNear(const Box& a, const Box& b)
{
    return a.low.x <= b.high.x + fastStepM && b.low.x <= a.high.x + fastStepM;
}

double sizeOf(const Box& box)
{
    return glm::distance(box.low, box.high) + ProbeVoxels::voxelM;
}

// Few confirmations will do if no ray at all passed it.
bool seemsStatic(const ScanObject& object)
{
    return object.verdict == Verdict::Static || (object.passes() + object.skims == 0 && object.confirmations >= object.probes);
}

// Whether an object may be the one that had the box `mover` in a scan beside its own. The more there is to
// show that it is static, the closer the two must be.
bool continues(const ScanObject& object, const Box& box, const Box& mover, bool isMoverSlow)
{
    constexpr double riseM = 0.5;
    constexpr double mostGrowth = 2.5, firmGrowth = 1.25, longestGrownM = 6; // as more or less of it is in view
    const bool isStatic = seemsStatic(object);
    const double stepM = isStatic ? slowStepM : fastStepM;
    const bool isWithin = liesWithin(box, mover, {stepM, stepM, riseM}),
               isAround = liesWithin(mover, box, {stepM, stepM, riseM});
    if (isStatic && isFirm(object))
        return isMoverSlow && ((isWithin && (isAround || firmGrowth * sizeOf(box) > sizeOf(mover))) ||
                               (isAround && sizeOf(box) < firmGrowth * sizeOf(mover)));
    return (isWithin && mostGrowth * sizeOf(box) > sizeOf(mover)) ||
           (isAround && !isStatic && sizeOf(box) < std::min(longestGrownM, mostGrowth * sizeOf(mover)));
}

// Such as the far side of a car, seen through its windows: it lies close by, no higher, and nothing speaks
// for it.
bool isPieceOf(const ScanObject& object, const Box& box, const Box& mover)
{
    constexpr double besideM = 1.5, aboveM = 0.4, largerM = 1;
    constexpr double confirmationsEach = 0.7;
    return object.verdict == Verdict::Unconfirmed &&
           liesWithin(box, {{mover.low.x, mover.low.y, -INFINITY}, mover.high}, {besideM, besideM, aboveM}) &&
           sizeOf(box) < sizeOf(mover) + largerM &&
           (object.confirmations <= confirmationsEach * object.probes ||
            object.passes() + object.skims >= object.confirmations);
}

// The probes that speak for its having moved.
int doubtsOf(const ScanObject& object)
{
    return std::max(object.suspect + object.grazed, object.lingering);
}

// How far both ends of a box have shifted over the ground. One end alone shifts as more of a thing comes into view.
double shiftOfBothEnds(const Box& from, const Box& to)
{
    const glm::dvec3 low = to.low - from.low, high = to.high - from.high;
    return glm::length(glm::dvec2(glm::max(glm::abs(low + high) - glm::abs(high - low), 0.0))) / 2;
}

} // namespace

Box Tracker::standingBox(std::int64_t from, std::int64_t object, std::int64_t to) const
{
    const Entry &source = m_scans[from], &target = m_scans[to];
    Pose motion = target.level.inverse() * source.level;
    motion.position = positionOf(motion) / source.scale;
    return movedBox(source.boxes[object], motion, source.scale / target.scale);
}

std::optional<std::int64_t> Tracker::likeOf(std::int64_t from, std::int64_t object, std::int64_t to) const
{
    const Box standing = standingBox(from, object, to);
    const glm::dvec3 slackM{slowStepM, slowStepM, INFINITY};
    std::optional<std::int64_t> best;
    const Entry& target = m_scans[to];
    for (std::int64_t i = 0; i < std::ssize(target.boxes); ++i) {
        if (liesWithin(target.boxes[i], standing, slackM) && liesWithin(standing, target.boxes[i], slackM) &&
            isBulky(target.found.objects[i])) {
            if (best)
                return {};
            best = i;
        }
    }
    return best;
}

bool Tracker::hasTravelled(std::int64_t scan, std::int64_t object) const
{
    constexpr double leastWayM = 0.45, doubtShare = 0.08, longestM = 6, tallestM = 3;
    constexpr int fewestScans = 4, fewestDoubting = 3;
    const ScanObject& own = m_scans[scan].found.objects[object];
    if (!isBulky(own) || own.box.lengthM() > longestM || own.box.size().z > tallestM)
        return false;
    const Box& box = m_scans[scan].boxes[object];
    int doubts = doubtsOf(own), observed = own.observed(), doubting = doubts >= 2, scans = 1;
    for (std::int64_t at = scan, earlier = scan - 1; earlier >= std::max<std::int64_t>(0, scan - longestTrack) && at - earlier <= longestStep; --earlier) {
        const auto like = likeOf(at, object, earlier);
        if (!like)
            continue;
        at = earlier, object = *like;
        const ScanObject& then = m_scans[at].found.objects[object];
        doubts += doubtsOf(then), observed += then.observed(), doubting += doubtsOf(then) >= 2;
        const double wayM = shiftOfBothEnds(standingBox(at, object, scan), box);
        if (++scans >= fewestScans && doubting >= fewestDoubting && doubts >= doubtShare * observed && wayM >= leastWayM &&
            shiftOfBothEnds(movedBox(m_scans[at].boxes[object], {}, m_scans[at].scale / m_scans[scan].scale), box) > wayM / 2)
            return true;
    }
    return false;
}

std::vector<std::int64_t> Tracker::matches(std::int64_t from, std::int64_t object, std::int64_t to) const
{
    constexpr int slowConfirmations = 4; // for each probe
    const Entry &source = m_scans[from], &target = m_scans[to];
    const ScanObject& mover = source.found.objects[object];
    const bool isSlow = mover.confirmations >= slowConfirmations * mover.probes;
    const Box standing = standingBox(from, object, to),
              keepingPace = movedBox(source.boxes[object], {}, source.scale / target.scale);
    std::vector<std::int64_t> found;
    for (std::int64_t i = 0; i < std::ssize(target.boxes); ++i) {
        const ScanObject& other = target.found.objects[i];
        const Box& box = target.boxes[i];
        if ((isAnywhereNear(box, standing) && continues(other, box, standing, isSlow)) ||
            (isAnywhereNear(box, keepingPace) && !seemsStatic(other) &&
             continues(other, box, keepingPace, isSlow)))
            found.push_back(i);
    }
    return found;
}

void Tracker::follow(std::int64_t scan, std::int64_t object, Way way, int scansLeft)
{
    int& known = m_scans[scan].scansLeft[way][object];
    if (scansLeft <= known)
        return;
    known = scansLeft;
    for (int step = 1; step <= std::min(longestStep, scansLeft); ++step) {
        const std::int64_t to = way == Ahead ? scan + step : scan - step;
        if (to < 0 || to >= std::ssize(m_scans))
            break;
        for (const std::int64_t next : matches(scan, object, to))
            follow(to, next, way, scansLeft - step);
    }
}

void Tracker::startTrack(std::int64_t scan, std::int64_t object, int scans)
{
    follow(scan, object, Back, scans);
    follow(scan, object, Ahead, scans);
}

void Tracker::add(const ScanObjects& found, const Pose& level, double scale)
{
    constexpr int loneTrack = 4; // of an object that is clearly gone, but that no second scan shows to move
    const std::vector<int> onNoTrack(found.objects.size(), -1);
    std::vector<Box> boxes(found.objects.size());
    std::ranges::transform(found.objects, boxes.begin(), boxOf);
    m_scans.push_back({found, level, scale, std::move(boxes), {onNoTrack, onNoTrack}});
    const std::int64_t newest = std::ssize(m_scans) - 1;
    for (std::int64_t earlier = newest - 1; earlier >= std::max<std::int64_t>(0, newest - longestStep);
         --earlier) {
        const Entry& scan = m_scans[earlier];
        for (std::int64_t object = 0; object < scan.found.objects.size(); ++object) {
            const bool seemedToMove = mayMove(scan.found.objects[object].verdict);
            if (!seemedToMove && scan.scansLeft[Ahead][object] <= 0)
                continue;
            for (const std::int64_t next : matches(earlier, object, newest)) {
                follow(newest, next, Ahead, scan.scansLeft[Ahead][object] - int(newest - earlier));
                if (seemedToMove && mayMove(found.objects[next].verdict)) {
                    startTrack(earlier, object, longestTrack);
                    startTrack(newest, next, longestTrack);
                }
            }
        }
    }
    for (std::int64_t object = 0; object < found.objects.size(); ++object) {
        const ScanObject& own = found.objects[object];
        if (own.verdict == Verdict::Moving)
            startTrack(newest, object, own.gone >= fewestRays && isBulky(own) ? loneTrack : 0);
        if (m_scans[newest].scansLeft[Back][object] < longestTrack && hasTravelled(newest, object))
            startTrack(newest, object, longestTrack);
    }
}

bool Tracker::hasResult() const
{
    return std::ssize(m_scans) > (m_isFinished ? 0 : reachScans);
}

SharedArray<std::uint8_t> Tracker::take()
{
    const Entry scan = std::move(m_scans.front());
    m_scans.pop_front();
    const SharedArray<ScanObject>& objects = scan.found.objects;
    std::vector<std::uint8_t> moves(objects.size() + 1); // the first is for the points of no object
    for (std::int64_t mover = 0; mover < objects.size(); ++mover) {
        const int scansLeft = std::max(scan.scansLeft[Back][mover], scan.scansLeft[Ahead][mover]);
        moves[mover + 1] |= std::uint8_t(scansLeft >= 0);
        for (std::int64_t i = 0; scansLeft > 0 && i < objects.size(); ++i)
            moves[i + 1] |= std::uint8_t(isPieceOf(objects[i], scan.boxes[i], scan.boxes[mover]));
    }
    const SharedArray<std::uint8_t> moved(scan.found.objectOfPoint.size());
    std::ranges::transform(scan.found.objectOfPoint, moved.begin(),
                           [table = moves.data() + 1](int object) { return table[object]; });
    return moved;
}

} // namespace rangeloom
