#include "pipeline/cleaning/Tracker.h"

namespace rangeloom {
namespace {

// What speaks for an object's having moved, summed over the scans that show it.
class Doubts {
public:
    void add(const ScanObject& object)
    {
        const int probes = std::max(object.suspect + object.grazed, object.lingering);
        m_probes += probes;
        m_observedProbes += object.observed();
        m_doubtingScans += probes >= 2;
        ++m_scans;
    }

    bool areEnough() const
    {
        constexpr double leastShare = 0.08; // the ends of a creeping car
        constexpr int fewestScans = 4, fewestDoubting = 3;
        return m_scans >= fewestScans && m_doubtingScans >= fewestDoubting &&
               m_probes >= leastShare * m_observedProbes;
    }

private:
    int m_probes = 0, m_observedProbes = 0, m_scans = 0, m_doubtingScans = 0;
};

} // namespace

MoverGuess Tracker::guess(std::int64_t from, std::int64_t object, std::int64_t to) const
{
    constexpr int slowConfirmations = 4; // for each probe
    const Entry &source = m_scans[from], &target = m_scans[to];
    const ScanObject& mover = source.found.objects[object];
    Pose motion = target.level.inverse() * source.level;
    motion.position = positionOf(motion) / source.scale;
    return {movedBox(source.boxes[object], motion, source.scale / target.scale),
            movedBox(source.boxes[object], {}, source.scale / target.scale),
            mover.confirmations >= slowConfirmations * mover.probes};
}

std::vector<std::int64_t> Tracker::matches(std::int64_t from, std::int64_t object, std::int64_t to) const
{
    const MoverGuess mover = guess(from, object, to);
    const Entry& target = m_scans[to];
    std::vector<std::int64_t> found;
    for (std::int64_t i = 0; i < std::ssize(target.boxes); ++i) {
        if (mayBeMover(target.found.objects[i], target.boxes[i], mover))
            found.push_back(i);
    }
    return found;
}

std::optional<std::int64_t> Tracker::onlyLike(std::int64_t from, std::int64_t object, std::int64_t to) const
{
    const Box standing = guess(from, object, to).standing;
    const Entry& target = m_scans[to];
    std::optional<std::int64_t> found;
    for (std::int64_t i = 0; i < std::ssize(target.boxes); ++i) {
        if (areAlike(target.boxes[i], standing) && isBulky(target.found.objects[i])) {
            if (found)
                return {};
            found = i;
        }
    }
    return found;
}

bool Tracker::hasTravelled(std::int64_t scan, std::int64_t object) const
{
    constexpr double leastWayM = 0.45;           // more than drift, and than a box jitters by
    constexpr double longestM = 6, tallestM = 3; // a van
    const ScanObject& own = m_scans[scan].found.objects[object];
    if (!isBulky(own) || own.box.lengthM() > longestM || own.box.size().z > tallestM)
        return false;
    const Box& box = m_scans[scan].boxes[object];
    const std::int64_t first = std::max<std::int64_t>(0, scan - longestTrack);
    Doubts doubts;
    doubts.add(own);
    for (std::int64_t last = scan, earlier = scan - 1; earlier >= first && last - earlier <= longestStep;
         --earlier) {
        const std::optional<std::int64_t> like = onlyLike(last, object, earlier);
        if (!like)
            continue;
        last = earlier;
        object = *like;
        doubts.add(m_scans[last].found.objects[object]);
        // The piece of a wall that the sensor sees shifts too, but keeps pace with it.
        const MoverGuess then = guess(last, object, scan);
        if (const double wayM = shiftOfBothEnds(then.standing, box);
            doubts.areEnough() && wayM >= leastWayM && shiftOfBothEnds(then.keepingPace, box) > wayM / 2)
            return true;
    }
    return false;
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
    return std::ssize(m_scans) > (m_isFinished ? 0 : scansAhead);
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
