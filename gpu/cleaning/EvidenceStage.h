// Projects each probe of a scan into the images of its observers, and counts what they saw there.
#pragma once

#include "gpu/cleaning/ProbeStage.h"

namespace rangeloom {

struct GatherEvidence {
    Probes probes;
    Projection projection; // every observer's, but for the frame; its range limit is their reach
    RayGeometry rays;
    const Observer* observers; // on each side in time, from the nearest
    int observerCount;
    Tolerance tolerance;
    float grazeM; // a ray that passes this near to a point grazes it
    Evidence* evidence;
};

// A probe as an observer sees it.
struct ProbeView {
    int pixel;
    float rangeM;
    float sine, metresPerSine; // of its elevation
    float halfHeightM, halfDepthM;
    float shiftM, sidewaysShiftM; // how far drift and bent sweeps may have moved it: in any direction, and
                                  // across the ray
};

template <ProjectionKind Kind>
RL_HOST_DEVICE ProbeView viewOf(const GatherEvidence& stage, const Projection& projection,
                                const Observer& observer, Vec3 centre, Vec3 halfSpan, float ownRangeM)
{
    const Hit hit = locate<Kind>(projection, centre);
    const Vec3 toCentre = centre - observer.frame.position;
    const float rangeM = sqrtf(hit.squaredRange), inverse = 1 / (rangeM * ownRangeM),
                inverseRange = inverse * ownRangeM;
    const float sine = (observer.frame.up.dot(toCentre) - stage.rays.originZ) * inverseRange;
    const float secant = 1 / sqrtf(greater(fmaf(-sine, sine, 1.f), 1e-4f));
    const float along = halfSpan.dot(toCentre) * inverseRange;
    // A shared bend moves the probe by as much as the two sweeps reached it at different times. That follows
    // the angle between the two bearings, unless a sweep's ends lie between them, which are usually ahead or
    // behind.
    constexpr float sharePerChord = 0.2f;
    const Vec3 bearing = observer.frame(centre);
    const float chord = sqrtf(greater(2 - 2 * centre.dot(bearing) * inverse, 0.f));
    const float bendShare =
        (int(centre.y * bearing.y < 0) & stage.tolerance.isBent) ? 1 : sharePerChord * chord;
    const float meanRangeM = 0.5f * (rangeM + ownRangeM);
    const float shiftM = lesser(observer.driftM, stage.tolerance.mostDriftM) +
                         observer.sharedBend.travelM * bendShare + 0.5f * observer.unlikeBend.travelM;
    return {hit.pixel,
            rangeM,
            sine,
            rangeM * secant,
            fabsf(fmaf(-sine, along, observer.frame.up.dot(halfSpan))) * secant,
            fabsf(along),
            shiftM,
            shiftM +
                (observer.sharedBend.turnRad * bendShare + 0.5f * observer.unlikeBend.turnRad) * meanRangeM};
}

// Each is 0 or 1, and at most one is 1.
struct Answer {
    int seenThrough, grazed, confirmed, occluded;
};

// A VisibilityPixel's members as floats.
struct PixelValues {
    float ofRow, around, wide, sine;
};

// Free of branches, so that the CPU can vectorise a loop over it.
RL_HOST_DEVICE Answer answerOf(const GatherEvidence& stage, const ProbeView& probe, float ownRangeM,
                               float widthM, int isAssumed, PixelValues seen)
{
    const Tolerance& tolerance = stage.tolerance;
    const float range = probe.rangeM * stage.rays.stepsPerM;
    const float margin =
        (tolerance.marginAt(probe.rangeM) + probe.halfDepthM + probe.shiftM) * stage.rays.stepsPerM;
    const int inView = int(probe.pixel >= 0) & int(seen.around < VisibilityPixel::none);
    const int confirmed =
        inView & int(lesser(fabsf(seen.ofRow - range), fabsf(seen.around - range)) <= margin);
    // A shifted probe may belong to a return beside its pixel, or in a bent sweep lie behind one.
    const int mayBeBesideIt = int(probe.sidewaysShiftM > 2 * tolerance.sidewaysAt(probe.rangeM)) &
                              int(seen.wide <= range + margin) &
                              (int(seen.wide >= range - margin) | tolerance.isBent);
    const int passed = inView & ~confirmed & ~mayBeBesideIt & int(seen.sine != VisibilityPixel::noRay) &
                       int(seen.ofRow > range);

    const float missM =
        fabsf(fmaf(seen.sine, 1 / VisibilityPixel::sineSteps, -probe.sine)) * probe.metresPerSine;
    const float rayGapM = stage.rays.gapRad * probe.rangeM;
    const int isInside = missM + tolerance.sidewaysAt(0.5f * (probe.rangeM + ownRangeM)) <= probe.halfHeightM;
    const int seenThrough = passed & isInside & int(widthM >= rayGapM) & ~isAssumed;
    // A ray skims the ground or a ceiling for metres, but then the row beside it returns from nearer.
    const int grazed = passed & ~seenThrough & int(seen.around > range) &
                       int(greater(widthM, 2 * stage.grazeM) >= rayGapM) &
                       int(missM <= greater(stage.grazeM, probe.halfHeightM));
    return {seenThrough, grazed, confirmed, inView & ~confirmed & int(seen.ofRow < range)};
}

// The probes of one worker, with an array for each value, as the CPU's compiler needs to vectorise.
template <int Lanes>
struct ProbeLanes {
    float x[Lanes], y[Lanes], z[Lanes], spanX[Lanes], spanY[Lanes], spanZ[Lanes], rangeM[Lanes],
        widthM[Lanes];
    int isAssumed[Lanes];
    int seenThrough[Lanes], grazed[Lanes], confirmed[Lanes], occluded[Lanes];
    int seenThroughRun[Lanes], passedRun[Lanes];     // on the side in time that is being asked
    int seenThroughSince[Lanes], passedSince[Lanes]; // on the sides that are done

    RL_HOST_DEVICE void load(int lane, const ProbeShape& shape)
    {
        x[lane] = shape.centre.x, y[lane] = shape.centre.y, z[lane] = shape.centre.z;
        spanX[lane] = shape.halfSpan.x, spanY[lane] = shape.halfSpan.y, spanZ[lane] = shape.halfSpan.z;
        rangeM[lane] = shape.centre.length();
        widthM[lane] = shape.widthM;
        isAssumed[lane] = shape.isAssumed;
    }

    RL_HOST_DEVICE void count(int lane, Answer answer)
    {
        seenThrough[lane] += answer.seenThrough;
        grazed[lane] += answer.grazed;
        confirmed[lane] += answer.confirmed;
        occluded[lane] += answer.occluded;
        seenThroughRun[lane] = (seenThroughRun[lane] + answer.seenThrough) & (answer.confirmed - 1);
        passedRun[lane] = (passedRun[lane] + answer.seenThrough + answer.grazed) & (answer.confirmed - 1);
    }

    RL_HOST_DEVICE void finishSide()
    {
        for (int lane = 0; lane < Lanes; ++lane) {
            seenThroughSince[lane] = greater(seenThroughSince[lane], seenThroughRun[lane]);
            passedSince[lane] += passedRun[lane];
            seenThroughRun[lane] = passedRun[lane] = 0;
        }
    }

    RL_HOST_DEVICE Evidence evidence(int lane, int asked) const
    {
        using Count = std::uint8_t;
        return {Count(seenThrough[lane]),
                Count(grazed[lane]),
                Count(confirmed[lane]),
                Count(occluded[lane]),
                Count(asked - seenThrough[lane] - grazed[lane] - confirmed[lane] - occluded[lane]),
                Count(seenThroughSince[lane]),
                Count(passedSince[lane])};
    }
};

// Three loops, because the CPU's compiler vectorises the first and the last only if they are separate.
template <ProjectionKind Kind, int Lanes>
RL_HOST_DEVICE void askObserver(const GatherEvidence& stage, const Observer observer,
                                ProbeLanes<Lanes>& probes)
{
    Projection projection = stage.projection;
    projection.frame = observer.frame;
    int pixel[Lanes], anyInView = 0;
    float rangeM[Lanes], sine[Lanes], metresPerSine[Lanes], halfHeightM[Lanes], halfDepthM[Lanes],
        shiftM[Lanes], sidewaysShiftM[Lanes];
    for (int i = 0; i < Lanes; ++i) {
        const ProbeView view =
            viewOf<Kind>(stage, projection, observer, {probes.x[i], probes.y[i], probes.z[i]},
                         {probes.spanX[i], probes.spanY[i], probes.spanZ[i]}, probes.rangeM[i]);
        pixel[i] = view.pixel, rangeM[i] = view.rangeM, sine[i] = view.sine,
        metresPerSine[i] = view.metresPerSine;
        halfHeightM[i] = view.halfHeightM, halfDepthM[i] = view.halfDepthM, shiftM[i] = view.shiftM;
        sidewaysShiftM[i] = view.sidewaysShiftM;
        anyInView |= int(view.pixel >= 0);
    }
    if (!anyInView)
        return;
    VisibilityPixel seen[Lanes];
    for (int i = 0; i < Lanes; ++i)
        seen[i] = observer.image[greater(pixel[i], 0)];
    for (int i = 0; i < Lanes; ++i) {
        probes.count(i, answerOf(stage,
                                 {pixel[i], rangeM[i], sine[i], metresPerSine[i], halfHeightM[i],
                                  halfDepthM[i], shiftM[i], sidewaysShiftM[i]},
                                 probes.rangeM[i], probes.widthM[i], probes.isAssumed[i],
                                 {float(seen[i].ofRow), float(seen[i].around), float(seen[i].wide),
                                  float(seen[i].sine)}));
    }
}

template <ProjectionKind Kind, class System>
void gatherEvidence(System& system, const GatherEvidence& shared)
{
    // A GPU has too few probes to give a thread more than one.
    constexpr int lanes = System::chunk > 1 ? System::stepLanes : 1;
    system.forEachWorker(int((shared.probes.count + lanes - 1) / lanes), [shared] RL_DEVICE(int worker) {
        const GatherEvidence stage = shared; // a copy, so that the compiler knows that no store changes it
        const std::int64_t first = std::int64_t(worker) * lanes;
        ProbeLanes<lanes> probes{};
        for (int lane = 0; lane < lanes; ++lane)
            probes.load(lane, stage.probes.shapes[lesser(first + lane, stage.probes.count - 1)]);
        for (int k = 0; k < stage.observerCount; ++k) {
            askObserver<Kind>(stage, stage.observers[k], probes);
            if (k + 1 == stage.observerCount || stage.observers[k + 1].isLater != stage.observers[k].isLater)
                probes.finishSide();
        }
        for (int lane = 0; lane < lanes && first + lane < stage.probes.count; ++lane)
            stage.evidence[first + lane] = probes.evidence(lane, stage.observerCount);
    });
}

template <class System>
void execute(System& system, const GatherEvidence& stage)
{
    if (stage.projection.kind == ProjectionKind::Beams)
        gatherEvidence<ProjectionKind::Beams>(system, stage);
    else
        gatherEvidence<ProjectionKind::Even>(system, stage);
}

RL_STAGE(GatherEvidence);

} // namespace rangeloom
