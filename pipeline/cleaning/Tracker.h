// Uses time: an object that is seen to move in some scans is removed in those around them too. That finds a
// slow walker between the places where rays went through, and the car ahead in a drive's last scans, which
// every observer sees hidden by its own past. And what only seems to move in a single scan, as under one bad
// pose, stays.
#pragma once

#include "gpu/cleaning/MovingPointClassifier.h"
#include "pipeline/cleaning/ObjectMatch.h"

#include <deque>
#include <map>

namespace rangeloom {

class Tracker {
public:
    static constexpr int longestTrack = 16; // in scans
    static constexpr int longestStep = 2;   // so an object may be hidden in one scan

    // A scan's result depends on the objects of no scan that lies farther ahead, or farther back.
    static constexpr int scansAhead = longestTrack + longestStep, scansBack = 2 * scansAhead;

    // Scans come in order. `level` is the pose in the world of the frame that the objects are in, and `scale`
    // its scale.
    void add(const ScanObjects& found, const Pose& level, double scale);
    void finish() { m_isFinished = true; }

    // True if the oldest scan that has not been taken is decided.
    bool hasResult() const;
    // PointLabel::Static or Moving for each of its points.
    SharedArray<std::uint8_t> take();

private:
    enum Way { Back, Ahead };

    // To the only object that is like this one, `step` scans before. A step of 0 is no link.
    struct Link {
        int step, object;
    };

    struct Entry {
        ScanObjects found;
        Pose level;
        double scale;
        std::vector<Box> boxes;
        std::vector<int> bulky = {}; // only these objects are linked; by the low x of their boxes
        std::vector<Link> links;
        std::map<std::pair<std::int64_t, std::int64_t>, std::vector<int>> matches =
            {}; // by object and step, once found
        // For each way and object, for how many more scans its track may be followed; -1 if it is on none.
        std::array<std::vector<int>, 2> scansLeft;
    };

    // These two look in the scan `to` for an object of the scan `from`.
    MoverGuess guess(std::int64_t from, std::int64_t object, std::int64_t to) const;
    const std::vector<int>& matches(std::int64_t from, std::int64_t object, std::int64_t to);

    Link findLink(std::int64_t scan, std::int64_t object) const;
    // Whether an object with some evidence against it has come from elsewhere in the scans before.
    bool hasTravelled(std::int64_t scan, std::int64_t object) const;

    void continueTracks(std::int64_t earlier, std::int64_t newest);
    void startTrack(std::int64_t scan, std::int64_t object, int scans);
    void follow(std::int64_t scan, std::int64_t object, Way way, int scansLeft);

    std::deque<Entry> m_scans;
    bool m_isFinished = false;
};

} // namespace rangeloom
