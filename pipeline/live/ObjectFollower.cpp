// The object under a click, through all the scans.
#include "pipeline/live/Corrections.h"
#include "pipeline/live/MapPoints.h"

#include <glm/glm.hpp>

#include <unordered_set>

namespace rangeloom {
namespace {

Box emptyBox()
{
    return {glm::dvec3(INFINITY), glm::dvec3(-INFINITY)};
}

bool contains(const Box& box, const glm::dvec3& point)
{
    return glm::all(glm::greaterThan(point, box.low)) && glm::all(glm::lessThan(point, box.high));
}

// Cleaning finds objects scan by scan. This follows one through the others: an object there is the same if a
// good share of it lies where the first has been found so far. So a car that touches a wall does not take the
// wall along, and the trail of one that drives is whole. Where that has gaps, as when only the front of an
// oncoming car is seen, a removed object is looked for where its speed would take it.
class ObjectFollower {
public:
    ObjectFollower(const LiveRequest& request, bool ofRemoved)
        : m_map(request.document->map), m_cleaned(*request.cleaned),
          m_cloud(movedMap(m_map, request.document->sequence->poses,
                           editedPoses(*request.document->sequence, request.edits.poses))),
          m_removed(removedPoints(m_cleaned, request.edits.corrections)), m_ofRemoved(ofRemoved),
          m_voxelM(std::clamp(2 * m_cleaned.result.summary.marginM, leastVoxelM, mostVoxelM)),
          m_taken(m_map.starts.size())
    {
    }

    void take(std::int64_t scan, const std::set<int>& objects)
    {
        if (objects.empty())
            return;
        Taken& taken = m_taken[scan];
        taken.objects.insert(objects.begin(), objects.end());
        forEachPoint(scan, [&](std::int64_t index, int object) {
            if (!objects.contains(object))
                return;
            const glm::dvec3 point = m_cloud.point(index);
            m_voxels.insert(voxelKeyOf(point, m_voxelM));
            m_box = {glm::min(m_box.low, point - m_voxelM), glm::max(m_box.high, point + m_voxelM)};
            taken.box = {glm::min(taken.box.low, point), glm::max(taken.box.high, point)};
            ++taken.points;
            m_words[index / 32] |= 1U << index % 32;
        });
    }

    void takeOverlapping(std::int64_t scan)
    {
        constexpr double leastShare = 0.3;
        take(scan, objectsWhere(
                       scan,
                       [&](const glm::dvec3& point) {
                           return contains(m_box, point) && m_voxels.contains(voxelKeyOf(point, m_voxelM));
                       },
                       [](double within, double size) { return within >= leastShare * size; }));
    }

    // `way` is 1 on the way to later scans, and -1 to earlier ones.
    void follow(std::int64_t scan, int way)
    {
        takeOverlapping(scan);
        if (!m_ofRemoved)
            return;
        leapTo(scan, way);
        if (const Taken& own = m_taken[scan]; own.points > 0) // the pieces that a distant car falls into
            takeWithin(scan, {own.box.low - besideM, own.box.high + besideM}, mostGrowth * own.points);
    }

    PointBits found() const { return PointBits(m_words); }

private:
    static constexpr double leastVoxelM = 0.15, mostVoxelM = 0.5, besideM = 1;
    static constexpr int mostGrowth = 3; // in points, so that a post does not take a passing car along

    struct Taken {
        std::set<int> objects;
        std::int64_t points = 0;
        Box box = emptyBox();
    };

    bool isFoundIn(std::int64_t scan) const
    {
        return scan >= 0 && scan < std::ssize(m_taken) && m_taken[scan].points > 0;
    }

    void leapTo(std::int64_t scan, int way)
    {
        constexpr int longestBase = 3;                       // in scans, over which the speed is taken
        constexpr double leastStepM = 0.3, longestStepM = 3; // from one scan to the next
        const std::int64_t last = scan - way;
        if (!isFoundIn(last))
            return;
        const auto isMoreThanAPieceIn = [&](std::int64_t other) {
            return isFoundIn(other) && mostGrowth * m_taken[other].points >= m_taken[last].points;
        };
        std::int64_t first = last;
        while (std::abs(last - first) < longestBase && isMoreThanAPieceIn(first - way))
            first -= way;
        const Box &from = m_taken[first].box, &to = m_taken[last].box;
        const glm::dvec3 step = (to.low + to.high - from.low - from.high) /
                                (2.0 * double(std::max<std::int64_t>(1, std::abs(last - first))));
        if (glm::length(step) >= leastStepM) // what stands is found by its overlap
            takeWithin(scan, {to.low + step - besideM, to.high + step + besideM}, INT64_MAX);
        else if (first == last && !isMoreThanAPieceIn(scan)) // one scan tells no speed
            takeWithin(scan, {to.low - longestStepM, to.high + longestStepM},
                       mostGrowth * m_taken[last].points);
    }

    void takeWithin(std::int64_t scan, const Box& box, std::int64_t mostPoints)
    {
        constexpr double leastShare = 0.8;
        take(scan, objectsWhere(
                       scan, [&](const glm::dvec3& point) { return contains(box, point); },
                       [&](double within, double size) {
                           return within >= leastShare * size && size <= double(mostPoints);
                       }));
    }

    // Those not yet taken that `fit`, given how many of their points are within a region and how many they
    // have.
    template <class IsWithin, class Fit>
    std::set<int> objectsWhere(std::int64_t scan, const IsWithin& isWithin, const Fit& fit) const
    {
        std::map<int, std::int64_t> within;
        forEachPoint(scan, [&](std::int64_t index, int object) {
            if (isWithin(m_cloud.point(index)) && !m_taken[scan].objects.contains(object))
                ++within[object];
        });
        if (within.empty())
            return {};
        std::vector<std::int64_t> sizes(within.rbegin()->first + 1);
        forEachPoint(scan, [&](std::int64_t, int object) {
            if (object < std::ssize(sizes))
                ++sizes[object];
        });
        std::set<int> fitting;
        for (const auto& [object, points] : within) {
            if (fit(double(points), double(sizes[object])))
                fitting.insert(object);
        }
        return fitting;
    }

    template <class Visit>
    void forEachPoint(std::int64_t scan, const Visit& visit) const
    {
        const SharedArray<int>& objects = m_cleaned.result.objects[scan];
        for (std::int64_t i = 0, index = m_map.starts[scan]; i < objects.size(); ++i, ++index) {
            if (objects[i] >= 0 && m_removed.has(index) == m_ofRemoved && m_cloud.isValid(index))
                visit(index, objects[i]);
        }
    }

    const MergedMap& m_map;
    const CleanedMap& m_cleaned;
    PointCloud m_cloud;
    PointBits m_removed;
    bool m_ofRemoved;
    double m_voxelM;
    std::vector<Taken> m_taken; // for each scan
    std::unordered_set<std::uint64_t> m_voxels;
    Box m_box = emptyBox();
    SharedArray<std::uint32_t> m_words{PointBits::wordsFor(m_map.cloud.size), 0};
};

} // namespace

PointBits objectAt(const LiveRequest& request, std::int64_t index, const Progress& progress)
{
    const MergedMap& map = request.document->map;
    const std::int64_t first = map.sourceOf(index).first, scans = std::ssize(map.starts);
    const int object = request.cleaned->result.objects[first][index - map.starts[first]];
    if (object < 0)
        return {};
    ObjectFollower follower(request, isRemoved(*request.cleaned, request.edits.corrections, index));
    follower.take(first, {object});
    for (const std::int64_t beside : {first - 1, first + 1}) { // which tell whether it stands
        if (beside >= 0 && beside < scans)
            follower.takeOverlapping(beside);
    }
    // On from its scan, back through all of them, and on again for the sides that were found on the way back.
    std::int64_t done = 0;
    for (const auto& [start, way] :
         {std::pair(first, 1), std::pair(scans - 1, -1), std::pair(std::int64_t(0), 1)}) {
        for (std::int64_t scan = start; scan >= 0 && scan < scans; scan += way) {
            progress.step("Following the object", double(done++), double(3 * scans - first));
            follower.follow(scan, way);
        }
    }
    return follower.found();
}

} // namespace rangeloom
