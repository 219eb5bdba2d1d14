#include "pipeline/cleaning/Tracker.h"

#include "core/Parallel.h"

namespace rangeloom {
namespace {

// What speaks for an object's having moved, summed over the scans that show it.
class Doubts {
public:
    void add(const ScanObject& object)
    {
        ++m_scans;
        m_observedProbes += object.observed();
        m_confirmations += object.confirmations;
        if (mayBeRails(object))
            return;
        m_probes += std::max(object.suspect + object.grazed, object.lingering);
        m_passes += object.passes();
        m_doubtingScans += object.passes() >= fewestRays;
    }

    bool areEnough() const
    {
        constexpr double probeShare = 0.05; // the ends of a creeping car
        constexpr double passShare =
            0.1; // a walker in a single column, whom the next columns keep confirming
        constexpr int fewestScans = 4, fewestDoubting = 3;
        return m_scans >= fewestScans && m_doubtingScans >= fewestDoubting &&
               (m_probes >= probeShare * m_observedProbes || m_passes >= passShare * m_confirmations);
    }

private:
    int m_scans = 0, m_doubtingScans = 0;
    int m_probes = 0, m_observedProbes = 0, m_passes = 0, m_confirmations = 0;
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
            !mover.isLoose && mover.confirmations >= slowConfirmations * mover.probes};
}

const std::vector<int>& Tracker::matches(std::int64_t from, std::int64_t object, std::int64_t to)
{
    const auto [known, isNew] = m_scans[from].matches.try_emplace({object, to - from});
    if (isNew) {
        const MoverGuess mover = guess(from, object, to);
        const Entry& target = m_scans[to];
        for (int i = 0; i < std::ssize(target.boxes); ++i) {
            if (mayBeMover(target.found.objects[i], target.boxes[i], mover))
                known->second.push_back(i);
        }
    }
    return known->second;
}

Tracker::Link Tracker::findLink(std::int64_t scan, std::int64_t object) const
{
    for (int step = 1; step <= std::min<std::int64_t>(longestStep, scan); ++step) {
        const Box standing = guess(scan, object, scan - step).standing;
        const Entry& earlier = m_scans[scan - step];
        const auto lowX = [&](int i) { return earlier.boxes[i].low.x; };
        const auto isAlike = [&](int i) { return areAlike(earlier.boxes[i], standing); };
        const auto end = std::ranges::upper_bound(earlier.bulky, standing.low.x + slowStepM, {}, lowX);
        const auto first = std::find_if(
            std::ranges::lower_bound(earlier.bulky, standing.low.x - slowStepM, {}, lowX), end, isAlike);
        if (first != end && std::none_of(first + 1, end, isAlike))
            return {step, *first};
    }
    return {};
}

bool Tracker::hasTravelled(std::int64_t scan, std::int64_t object) const
{
    constexpr double leastWayM = 0.45;           // more than drift, and than a box jitters by
    constexpr double longestM = 6, tallestM = 3; // a van
    const ScanObject& own = m_scans[scan].found.objects[object];
    if (own.box.lengthM() > longestM || own.box.size().z > tallestM)
        return false;
    const Box& box = m_scans[scan].boxes[object];
    Doubts doubts;
    doubts.add(own);
    std::int64_t earlier = scan;
    for (Link link = m_scans[scan].links[object]; link.step > 0 && scan - earlier + link.step <= longestTrack;
         link = m_scans[earlier].links[link.object]) {
        earlier -= link.step;
        doubts.add(m_scans[earlier].found.objects[link.object]);
        if (!doubts.areEnough())
            continue;
        // The piece of a wall that the sensor sees shifts too, but keeps pace with it.
        const MoverGuess then = guess(earlier, link.object, scan);
        if (const double wayM = shiftOfBothEnds(then.standing, box);
            wayM >= leastWayM && shiftOfBothEnds(then.keepingPace, box) > wayM / 2)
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
        for (const int next : matches(scan, object, to))
            follow(to, next, way, scansLeft - step);
    }
}

void Tracker::startTrack(std::int64_t scan, std::int64_t object, int scans)
{
    follow(scan, object, Back, scans);
    follow(scan, object, Ahead, scans);
}

void Tracker::continueTracks(std::int64_t earlier, std::int64_t newest)
{
    const Entry& scan = m_scans[earlier];
    for (std::int64_t object = 0; object < scan.found.objects.size(); ++object) {
        const bool seemedToMove = mayMove(scan.found.objects[object].verdict);
        if (!seemedToMove && scan.scansLeft[Ahead][object] <= 0)
            continue;
        for (const int next : matches(earlier, object, newest)) {
            follow(newest, next, Ahead, scan.scansLeft[Ahead][object] - int(newest - earlier));
            if (seemedToMove && mayMove(m_scans[newest].found.objects[next].verdict)) {
                startTrack(earlier, object, longestTrack);
                startTrack(newest, next, longestTrack);
            }
        }
    }
}

void Tracker::add(const ScanObjects& found, const Pose& level, double scale)
{
    constexpr int loneTrack = 4; // of an object that is clearly gone, but that no second scan shows to move
    const std::int64_t newest = std::ssize(m_scans), count = found.objects.size();
    const std::vector<int> onNoTrack(count, -1);
    m_scans.push_back({.found = found,
                       .level = level,
                       .scale = scale,
                       .boxes = std::vector<Box>(count),
                       .links = std::vector<Link>(count),
                       .scansLeft = {onNoTrack, onNoTrack}});
    Entry& scan = m_scans.back();
    std::ranges::transform(found.objects, scan.boxes.begin(), boxOf);
    for (std::int64_t earlier = newest - 1; earlier >= std::max<std::int64_t>(0, newest - longestStep);
         --earlier)
        continueTracks(earlier, newest);
    for (int object = 0; object < count; ++object) {
        const ScanObject& own = found.objects[object];
        if (own.verdict == Verdict::Moving)
            startTrack(newest, object, own.gone >= fewestRays && isBulky(own) ? loneTrack : 0);
        if (!isBulky(own))
            continue;
        scan.bulky.push_back(object);
        scan.links[object] = findLink(newest, object);
        if (scan.scansLeft[Back][object] < longestTrack && hasTravelled(newest, object))
            startTrack(newest, object, longestTrack);
    }
    std::ranges::sort(scan.bulky, {}, [&](int i) { return scan.boxes[i].low.x; });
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
    static_assert(int(PointLabel::Static) == 0 && int(PointLabel::Moving) == 1);
    std::vector<std::uint8_t> moves(objects.size() + 1); // the first is for the points of no object
    for (std::int64_t mover = 0; mover < objects.size(); ++mover) {
        const int scansLeft = std::max(scan.scansLeft[Back][mover], scan.scansLeft[Ahead][mover]);
        moves[mover + 1] |= std::uint8_t(scansLeft >= 0);
        for (std::int64_t i = 0; scansLeft > 0 && i < objects.size(); ++i)
            moves[i + 1] |= std::uint8_t(isPieceOf(objects[i], scan.boxes[i], scan.boxes[mover]));
    }
    SharedArray<std::uint8_t> moved(scan.found.objectOfPoint.size());
    constexpr std::int64_t pointsPerTask = 1 << 15;
    parallelChunks(moved.size(), pointsPerTask, [&](std::int64_t first, std::int64_t end) {
        const int* ofPoints = scan.found.objectOfPoint.data();
        std::transform(ofPoints + first, ofPoints + end, moved.data() + first,
                       [table = moves.data() + 1](int object) { return table[object]; });
    });
    return moved;
}

} // namespace rangeloom
