// Joins the probes of a scan into objects, gives each a verdict (Vote.h), and gives each point its object. A
// walker who brushes a hedge is one object with it, so the part of an object that may move is then made an
// object of its own.
#pragma once

#include "gpu/cleaning/Feet.h"
#include "gpu/cleaning/ProbeStage.h"
#include "gpu/cleaning/UnionFind.h"
#include "gpu/cleaning/Vote.h"

namespace rangeloom {

// Probes, joined into objects. Both arrays have an entry for each probe.
struct ObjectForest {
    int* parents;
    ScanObject* tallies; // an object's is at its root

    template <class System>
    RL_DEVICE ScanObject& objectOf(std::int64_t probe) const
    {
        return tallies[rootOf<System>(parents, int(probe))];
    }
};

struct FindObjects {
    enum Role : std::uint8_t {
        Ground,
        InWhole,
        InMovingPart, // of a whole that may move
        InLoosePart,  // that may move, though its whole does not
    };

    DepthImage scan;
    LevelScan level;
    ProbeVoxels voxels;
    Probes probes;
    const Evidence* evidence;
    float voteShare;

    Role* roles;
    ObjectForest wholes, parts; // with tallies of zero
    int* objectOfProbe;

    ScanObject* objects; // room for two for each probe
    int* objectCount;    // zeroed
    int* objectOfPoint;  // -1 for none

    RL_HOST_DEVICE Vec3 placeOf(std::int64_t probe) const { return level.points[probes.points[probe]]; }
    RL_HOST_DEVICE Verdict verdictOn(const ScanObject& object) const
    {
        return verdictOf(object, voteShare, level.scale);
    }
};

// Joins the probes of one role to their neighbours: those that their surface leads to, and those in the
// columns of voxels around them. Only half of the columns are visited, since each pair needs joining once.
template <class System>
void joinNeighbours(System& system, const FindObjects& stage, FindObjects::Role role, ObjectForest forest)
{
    constexpr float sparseFromM = 20; // beyond this, voxels join across a gap of one
    constexpr int side = 5, columns = side * side / 2 + 1;
    // A GPU has too few probes to give a thread more than one column.
    constexpr int columnsEach = System::chunk > 1 ? columns : 1, tasksEach = columns / columnsEach;
    system.forEach(
        stage.probes.count * tasksEach,
        [=] RL_DEVICE(std::int64_t task) {
            const int probe = int(task / tasksEach), first = int(task % tasksEach);
            if (stage.roles[probe] != role)
                return;
            const auto join = [&](int other) {
                if (other >= 0 && other != probe && stage.roles[other] == role)
                    unite<System>(forest.parents, probe, other);
            };
            const Vec3 place = stage.placeOf(probe);
            const Voxel v = ProbeVoxels::voxelOf(place);
            const int reach = Vec3{place.x, place.y, 0}.length() < sparseFromM ? 1 : 2;
            for (int column = first; column < first + columnsEach; ++column) {
                if (column < ImageWalk::directions)
                    join(stage.probes.shapes[probe].links[column]);
                const int x = (column + side / 2) / side, y = (column + side / 2) % side - side / 2;
                for (int z = column == 0 ? 1 : -1; z <= 1 && greater(x, greater(y, -y)) <= reach; ++z)
                    join(stage.voxels.probeAt({v.x + x, v.y + y, v.z + z}));
            }
        },
        Probes::perTask);
}

template <class System>
RL_DEVICE void includeValue(ValueRange& range, float value)
{
    System::atomicMax(&range.lowCode, ~toOrdered(value));
    System::atomicMax(&range.highCode, toOrdered(value));
}

template <class System>
RL_DEVICE void includePoint(ObjectBox& box, Vec3 point)
{
    includeValue<System>(box.axes[0], point.x);
    includeValue<System>(box.axes[1], point.y);
    includeValue<System>(box.axes[2], point.z);
}

template <class System>
RL_DEVICE void includePoint(FootprintSums& sums, Vec3 point)
{
    const auto x = Key(std::int64_t(point.x * FootprintSums::perM)),
               y = Key(std::int64_t(point.y * FootprintSums::perM));
    System::atomicAdd(&sums.x, x);
    System::atomicAdd(&sums.y, y);
    System::atomicAdd(&sums.xx, x * x);
    System::atomicAdd(&sums.xy, x * y);
    System::atomicAdd(&sums.yy, y * y);
}

template <class System>
RL_DEVICE void castVote(const FindObjects& stage, std::int64_t probe, ScanObject& object)
{
    const auto add = [](int& sum, int value) {
        if (value != 0)
            System::atomicAdd(&sum, value);
    };
    const bool isUpright = stage.probes.shapes[probe].isUpright;
    const Evidence all = stage.evidence[probe], e = withoutSkims(all, isUpright);
    const Vec3 place = stage.placeOf(probe);
    includePoint<System>(object.box, place);
    includeValue<System>(object.heights, stage.level.heights[stage.probes.points[probe]]);
    includePoint<System>(object.footprint, place);
    add(object.probes, 1);
    add(object.denseProbes, stage.probes.shapes[probe].isDense);
    add(object.suspect, isSuspect(e));
    add(object.grazed, isGrazed(e));
    add(object.confirmed, e.confirmed > 0 && !isSuspect(e) && !isGrazed(e));
    add(object.gone, isGone(e));
    add(object.lingering, lingered(e));
    add(object.crossings, isSuspect(e) ? e.seenThrough : 0);
    add(isUpright ? object.grazes : object.skims, all.grazed);
    add(object.confirmations, e.confirmed);
    add(object.occlusions, e.occluded);
    System::atomicMax(&object.longestRun, int(all.passedSince));
    if (isGone(e))
        includePoint<System>(object.goneBox, place);
    if (lingered(e))
        includePoint<System>(object.lingeringBox, place);
}

constexpr int fewestGone = 2; // probes, for a part to come loose: a single one is often the edge of something

// True if a probe that nothing confirms outright lies among others that are gone.
RL_HOST_DEVICE bool liesAmongGone(const FindObjects& stage, std::int64_t probe)
{
    if (const Evidence own = stage.evidence[probe]; own.confirmed > 0 && !isSuspect(own) && !isGrazed(own))
        return false;
    const Voxel v = ProbeVoxels::voxelOf(stage.placeOf(probe));
    int gone = 0, suspect = 0, observed = 0;
    for (int i = 0; i < 27; ++i) {
        if (const int other = stage.voxels.probeAt({v.x + i % 3 - 1, v.y + i / 3 % 3 - 1, v.z + i / 9 - 1});
            other >= 0) {
            const Evidence e = stage.evidence[other];
            gone += isGone(e);
            suspect += isSuspect(e);
            observed += isSuspect(e) || e.confirmed > 0;
        }
    }
    return gone >= fewestGone && float(suspect) >= stage.voteShare * float(observed);
}

template <class System>
void findWholes(System& system, const FindObjects& stage)
{
    system.forEach(stage.probes.count, [stage] RL_DEVICE(std::int64_t i) {
        const Evidence e = stage.evidence[i];
        constexpr int strayGrazes = 1; // but for these, no ray passes the ground
        const bool isGround =
            stage.level.isLow(stage.probes.points[i]) && e.grazed <= strayGrazes && !isGrazed(e);
        stage.roles[i] = isGround ? FindObjects::Ground : FindObjects::InWhole;
        stage.wholes.parents[i] = stage.parts.parents[i] = int(i);
    });
    joinNeighbours(system, stage, FindObjects::InWhole, stage.wholes);
    system.forEach(stage.probes.count, [stage] RL_DEVICE(std::int64_t i) {
        if (stage.roles[i] == FindObjects::InWhole)
            castVote<System>(stage, i, stage.wholes.objectOf<System>(i));
    });
    system.forEach(stage.probes.count, [stage] RL_DEVICE(std::int64_t i) {
        if (ScanObject& whole = stage.wholes.tallies[i]; whole.probes > 0)
            whole.verdict = stage.verdictOn(whole);
    });
}

template <class System>
void findParts(System& system, const FindObjects& stage)
{
    system.forEach(
        stage.probes.count,
        [stage] RL_DEVICE(std::int64_t i) {
            if (stage.roles[i] == FindObjects::Ground)
                return;
            const int root = rootOf<System>(stage.wholes.parents, int(i));
            const ScanObject& whole = stage.wholes.tallies[root];
            if (mayMove(whole.verdict) &&
                !staysBehind(stage.evidence[i], stage.placeOf(i), whole, stage.level.scale)) {
                stage.roles[i] = FindObjects::InMovingPart;
                stage.parts.parents[i] = root;
            } else if (!mayMove(whole.verdict) && whole.gone >= fewestGone && liesAmongGone(stage, i)) {
                stage.roles[i] = FindObjects::InLoosePart;
            }
        },
        Probes::perTask);
    joinNeighbours(system, stage, FindObjects::InLoosePart, stage.parts);
    system.forEach(stage.probes.count, [stage] RL_DEVICE(std::int64_t i) {
        if (stage.roles[i] >= FindObjects::InMovingPart)
            castVote<System>(stage, i, stage.parts.objectOf<System>(i));
    });
}

// Lists the parts that may move, and the wholes that do not.
template <class System>
void listObjects(System& system, const FindObjects& stage)
{
    system.forEach(stage.probes.count, [stage] RL_DEVICE(std::int64_t i) {
        ScanObject &whole = stage.wholes.tallies[i], &part = stage.parts.tallies[i];
        part.isLoose = !mayMove(whole.verdict);
        if (mayMove(whole.verdict))
            part.verdict = whole.verdict;
        else if (part.gone >= fewestProbes && isBulky(part) && stage.verdictOn(part) == Verdict::Moving)
            part.verdict = Verdict::Likely;
        const auto list = [&](ScanObject& object, bool isWanted) {
            object.number = isWanted && object.probes > 0 ? System::atomicAdd(stage.objectCount, 1) : -1;
            if (object.number >= 0)
                stage.objects[object.number] = object;
        };
        list(part, mayMove(part.verdict));
        list(whole, !mayMove(whole.verdict));
    });
    system.forEach(stage.probes.count, [stage] RL_DEVICE(std::int64_t i) {
        const int part =
            stage.roles[i] >= FindObjects::InMovingPart ? stage.parts.objectOf<System>(i).number : -1;
        stage.objectOfProbe[i] = part >= 0 ? part : stage.wholes.objectOf<System>(i).number;
    });
}

template <class System>
void execute(System& system, const FindObjects& stage)
{
    findWholes(system, stage);
    findParts(system, stage);
    listObjects(system, stage);
    system.forEach(stage.level.points.count, [stage] RL_DEVICE(std::int64_t i) {
        int probe = stage.voxels.probeOfPoint(i);
        if (stage.level.isLow(i) && (probe < 0 || stage.roles[probe] == FindObjects::Ground ||
                                     stage.level.isRaised(stage.probes.points[probe]))) {
            const int above = pointAboveFoot(stage.scan, stage.level, i);
            probe = above < 0 ? -1 : stage.voxels.probeOfPoint(above);
        }
        stage.objectOfPoint[i] = probe < 0 ? -1 : stage.objectOfProbe[probe];
    });
}

RL_STAGE(FindObjects);

} // namespace rangeloom
