// The rules by which evidence becomes a verdict. One probe's evidence is unreliable: pose error makes the
// edges of static things look seen through, and a car that follows another is often confirmed by it. So
// objects vote. Lengths are those of the level scan. C++17, for nvcc.
#pragma once

#include "gpu/cleaning/ScanObject.h"

namespace rangeloom {

constexpr int fewestRays = 3;   // fewer may be noise
constexpr int fewestProbes = 4; // likewise
// A rail or a table top is grazed less than this many times for each ray that hits it.
constexpr int thinThingOdds = 4;

// What counts of a probe's evidence. Rays skim a flat thing although it is there.
RL_HOST_DEVICE Evidence withoutSkims(Evidence e, bool isUpright)
{
    if (!isUpright && e.grazed > 0 && e.grazed <= thinThingOdds * e.confirmed) {
        e.grazed = 0;
        e.passedSince = e.seenThroughSince;
    }
    return e;
}

RL_HOST_DEVICE bool isSuspect(Evidence e)
{
    return 2 * e.seenThrough > e.confirmed || e.seenThroughSince >= fewestRays;
}

// Suspect only if grazing rays count.
RL_HOST_DEVICE bool isGrazed(Evidence e)
{
    return !isSuspect(e) && (e.passed() > e.confirmed || e.passedSince >= fewestRays);
}

RL_HOST_DEVICE bool isGone(Evidence e)
{
    return (e.seenThrough >= 2 && e.seenThrough > e.confirmed) || e.seenThroughSince >= fewestRays ||
           (e.passedSince >= fewestRays && e.passedSince > e.confirmed);
}

// It stayed for some scans, and was gone before or after them.
RL_HOST_DEVICE bool lingered(Evidence e)
{
    return e.confirmed >= 2 && (e.seenThroughSince >= 2 || e.passedSince >= fewestRays);
}

// It was seen in so many scans that, unless it is very slow, it stands still.
RL_HOST_DEVICE bool isFirm(const ScanObject& object)
{
    constexpr int confirmationsEach = 8;
    return object.confirmations >= confirmationsEach * object.probes;
}

// What moves stands on the ground, though a parked car may hide its lower part. Wires and roofs are higher.
RL_HOST_DEVICE bool stands(const ScanObject& object)
{
    constexpr float hiddenM = 1.6f;
    return object.heights.low() < hiddenM;
}

// Taller than a rail or a barrier's arm.
RL_HOST_DEVICE bool isTall(const ScanObject& object)
{
    constexpr float leastHeightM = 0.4f;
    return object.box.size().z > leastHeightM;
}

RL_HOST_DEVICE bool isBulky(const ScanObject& object)
{
    return stands(object) && isTall(object);
}

// A vehicle whose ends are gone at other times, though its middle may overlap itself in every scan. `scale`
// is that of the level scan: furniture with someone beside it must not pass for a vehicle.
RL_HOST_DEVICE bool creeps(const ScanObject& object, float scale)
{
    constexpr float shortestM = 2.2f, carM = 6, busM = 13, widestM = 3.2f, tallestM = 4.5f;
    constexpr float endHeightM = 0.15f; // more than one row
    constexpr float lingeringShare = 0.1f, firmLingeringShare = 0.15f, spannedShare = 0.7f;
    if (object.lingering < fewestProbes ||
        float(object.lingering) <
            (isFirm(object) ? firmLingeringShare : lingeringShare) * float(object.observed()))
        return false;
    const Vec3 size = object.box.size();
    const float lengthM = object.box.lengthM();
    if (!isBulky(object) || size.z > tallestM || lesser(size.x, size.y) > widestM ||
        lengthM * scale < shortestM || object.lingeringBox.size().z < endHeightM)
        return false;
    // One end will do where the rest was seen only briefly. Else both must be gone: one is a slow walker
    // beside it.
    const bool bothEndsLinger = object.crossings >= 2 * fewestProbes && lengthM > carM / 2 &&
                                object.lingeringBox.lengthM() >= spannedShare * lengthM;
    return (!isFirm(object) && lengthM < carM) || (bothEndsLinger && lengthM < busM);
}

// So that the few probes that were seen do not speak for a wall.
RL_HOST_DEVICE bool hasQuorum(const ScanObject& object)
{
    constexpr int oneIn = 10;
    return oneIn * (object.suspect + object.grazed) >= object.probes;
}

// Rays crossed `voteShare` of it.
RL_HOST_DEVICE bool wasCrossed(const ScanObject& object, float voteShare)
{
    constexpr int manyRays = 20;    // which are not those of a single observer with a bad pose
    constexpr int lowThingOdds = 2; // passes for each confirmation; pose error alone takes rays over a rail
    return object.crossings >= fewestRays && (object.longestRun >= 2 || object.crossings >= manyRays) &&
           float(object.suspect) >= voteShare * float(object.suspect + object.confirmed) &&
           hasQuorum(object) && (isTall(object) || object.passes() > lowThingOdds * object.confirmations);
}

// Rays crossed or grazed it. A graze proves less, so a larger share is needed.
RL_HOST_DEVICE bool wasGrazed(const ScanObject& object, float voteShare)
{
    constexpr float timesVoteShare = 1.5f;
    return isBulky(object) && object.longestRun >= 2 &&
           float(object.suspect + object.grazed) >=
               lesser(timesVoteShare * voteShare, 1.f) * float(object.observed()) &&
           hasQuorum(object);
}

// Such as a distant car that lies in one row: it is grazed too often for something thin that is there.
RL_HOST_DEVICE bool wasHardlyEverHit(const ScanObject& object)
{
    const int rays = object.passes() + object.skims;
    return stands(object) && object.longestRun >= 2 && rays >= 2 * fewestRays &&
           rays > thinThingOdds * object.confirmations;
}

// Whether the evidence of an object that lost its vote outweighs its confirmations, which a slow one has many
// of.
RL_HOST_DEVICE bool outweighsConfirmations(const ScanObject& object)
{
    constexpr float passesShare = 0.3f, poleM = 0.2f, walkerM = 0.8f;
    const bool isWiderThanPole = object.box.lengthM() > poleM;
    const bool isSlowWalker =
        2 * object.lingering >= object.observed() && object.box.size().z > walkerM && isWiderThanPole;
    return (float(object.passes()) > passesShare * float(object.confirmations) || isSlowWalker) &&
           (!isFirm(object) || (isWiderThanPole && isBulky(object)));
}

// Where a sparse sensor's rows each fall on a rail, a fence looks solid, and rays seem to cross it. So a flat
// thing in sparse rows is given the benefit of the doubt, unless it has a walker's outline or is hit less
// often than rails are.
RL_HOST_DEVICE bool mayBeRails(const ScanObject& object)
{
    constexpr float flatM = 0.05f, tallestM = 2, walkerWidthM = 0.8f, walkerHeightM = 1.2f;
    constexpr int mostPassesEachHit = 10;
    const bool isLikeWalker = object.box.lengthM() < walkerWidthM && object.box.size().z > walkerHeightM;
    return 2 * object.denseProbes < object.probes && isTall(object) && object.box.size().z < tallestM &&
           !isLikeWalker && object.passes() < mostPassesEachHit * object.confirmations &&
           object.footprint.thicknessM(object.probes) < flatM;
}

// A large thing that few scans confirm is fast, even if the next vehicle in its lane makes some
// confirmations.
RL_HOST_DEVICE bool isLargeAndBrief(const ScanObject& object)
{
    constexpr int manyProbes = 40, confirmationsEach = 4;
    return object.suspect >= manyProbes && object.confirmations < confirmationsEach * object.probes;
}

// For an object that does not seem to move: how readily a track may take it.
RL_HOST_DEVICE Verdict doubtOf(const ScanObject& object)
{
    constexpr float fewConfirmationsEach = 2.5f; // what the scans beside its own give a slow thing
    constexpr float doubtfulShare = 0.2f;        // of the probes
    constexpr int mostPassesEachHit = 2;
    if (float(object.confirmations) <= fewConfirmationsEach * float(object.probes) ||
        object.passes() + object.skims > mostPassesEachHit * object.confirmations)
        return Verdict::Unconfirmed;
    const bool isDoubtful = !isFirm(object) && isBulky(object) &&
                            float(object.suspect + object.grazed) >= doubtfulShare * float(object.observed());
    return isDoubtful ? Verdict::Doubtful : Verdict::Static;
}

RL_HOST_DEVICE Verdict verdictOf(const ScanObject& object, float voteShare, float scale)
{
    if (mayBeRails(object))
        return doubtOf(object);
    const bool crossed = wasCrossed(object, voteShare);
    if ((crossed && (object.passes() > object.confirmations || isLargeAndBrief(object))) ||
        wasHardlyEverHit(object))
        return Verdict::Moving;
    if (((crossed || wasGrazed(object, voteShare)) && outweighsConfirmations(object)) ||
        creeps(object, scale))
        return Verdict::Likely;
    return doubtOf(object);
}

// Whether a probe of an object that may move stays all the same: it is of something that the mover brushes.
RL_HOST_DEVICE bool staysBehind(Evidence e, Vec3 place, const ScanObject& object, float scale)
{
    constexpr int often = 4, always = 16; // confirmations
    constexpr float slackM = 0.15f;
    if (e.confirmed < often || e.confirmed <= e.passed() || e.seenThroughSince >= 2)
        return false;
    if (creeps(object, scale) && object.passes() < object.confirmations)
        return false;
    return !object.goneBox.covers(place, slackM) || e.confirmed >= always * (1 + e.passed());
}

} // namespace rangeloom
