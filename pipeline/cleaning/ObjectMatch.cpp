#include "pipeline/cleaning/ObjectMatch.h"

#include "gpu/cleaning/ChooseProbesStage.h"
#include "gpu/cleaning/Vote.h"

namespace rangeloom {
namespace {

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

// Whether nothing at all speaks against it. An object that no ray passed can be doubted only if little of it
// was confirmed and the rest was hidden from the observers, as the car ahead is by its own past.
bool isUndoubted(const ScanObject& object)
{
    constexpr double confirmedShare = 1.0 / 3;
    return object.passes() + object.skims == 0 &&
           (object.confirmed >= confirmedShare * object.probes || object.occlusions < object.probes);
}

bool seemsStatic(const ScanObject& object)
{
    return object.verdict == Verdict::Static || isUndoubted(object);
}

bool continues(const ScanObject& object, const Box& box, const Box& mover, bool isMoverSlow)
{
    constexpr double riseM = 0.5;
    constexpr double mostGrowth = 2.5, firmGrowth = 1.25,
                     longestGrownM = 6; // as more or less of it is in view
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

} // namespace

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

bool mayBeMover(const ScanObject& object, const Box& box, const MoverGuess& mover)
{
    return (isAnywhereNear(box, mover.standing) && continues(object, box, mover.standing, mover.isSlow)) ||
           (isAnywhereNear(box, mover.keepingPace) && !seemsStatic(object) &&
            continues(object, box, mover.keepingPace, mover.isSlow));
}

bool isPieceOf(const ScanObject& object, const Box& box, const Box& mover)
{
    constexpr double besideM = 1.5, aboveM = 0.4, largerM = 1;
    constexpr double confirmationsEach = 0.7;
    return object.verdict == Verdict::Unconfirmed && !isUndoubted(object) &&
           liesWithin(box, {{mover.low.x, mover.low.y, -INFINITY}, mover.high}, {besideM, besideM, aboveM}) &&
           sizeOf(box) < sizeOf(mover) + largerM &&
           (object.confirmations <= confirmationsEach * object.probes ||
            object.passes() + object.skims >= object.confirmations);
}

bool areAlike(const Box& a, const Box& b)
{
    const glm::dvec3 slackM{slowStepM, slowStepM, INFINITY};
    return liesWithin(a, b, slackM) && liesWithin(b, a, slackM);
}

double shiftOfBothEnds(const Box& from, const Box& to)
{
    const glm::dvec3 low = to.low - from.low, high = to.high - from.high;
    return glm::length(glm::dvec2(glm::max(glm::abs(low + high) - glm::abs(high - low), 0.0))) / 2;
}

} // namespace rangeloom
