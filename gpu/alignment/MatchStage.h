// One step of point-to-plane ICP, for many pairs of scans at once. A source patch at p, in the target's
// frame, takes the patch (q, n) in whose cell it falls as its partner. Its residual is r = n·(p - q), and a
// small motion (t, w) of the source changes that by J·(t, w), with J = (n, p × n). The stage sums J Jᵀ and J
// r. An upright patch takes the nearest such patch in its row, and counts as two planes through that.
//
// A float sum depends on its order. So each pair is cut into the same slices on both backends, one worker
// sums each slice in order, and the slices are then added in order.
#pragma once

#include "gpu/alignment/Surface.h"

namespace rangeloom {

// A scene leaves at most this many directions free: a plane fixes the other three.
constexpr int mostFreeDirections = 3;

template <class Real>
struct MatchSumsOf {
    static constexpr int hessianAt = 0;   // J Jᵀ, as its upper triangle, row by row
    static constexpr int gradientAt = 21; // J r
    static constexpr int weightAt = 27, countAt = 28, areaAt = 29; // of all the partners
    // For each of the job's weak directions, the partners that face it: their number, their area, and the sum
    // of their directions from the sensor, in x and in y.
    static constexpr int supportAt = 30, supportSize = 4;
    static constexpr int size = supportAt + mostFreeDirections * supportSize;

    Real values[size];
};

using MatchSums = MatchSumsOf<double>;
using SliceSums = MatchSumsOf<float>;

struct MatchJob {
    SurfacePair pair;
    float scaleM;                                // residuals far beyond this count for nothing
    int every;                                   // one source cell in so many is used
    float weakDirections[mostFreeDirections][6]; // motions that shift the scene by about a metre
};

struct MatchSurfaces {
    static constexpr int slices = 512; // with fewer, a GPU waits for each worker's long loop

    const MatchJob* jobs;
    int count;
    SliceSums* sliceSums; // scratch: `slices` for each job
    MatchSums* sums;
};

// The point `p` should lie on a plane with the normal `n`, and is `residualM` off.
struct PlaneMatch {
    Vec3 p, n;
    float residualM;
    float noiseSquared; // of the plane's place
    float closeness;    // 1 for a partner that fits, and near 0 far beyond the job's scale
};

RL_HOST_DEVICE float closenessOf(float squaredDistance, float scaleM)
{
    return 1 / (1 + squaredDistance / (scaleM * scaleM)); // squared, it is Geman and McClure's weight
}

RL_HOST_DEVICE void addPlane(const MatchJob& job, const PlaneMatch& match, float rangeM, SliceSums& sums)
{
    constexpr float farthestM =
        30; // near patches cover little, and are more often of the carrier or of traffic
    constexpr float sensorNoiseM = 0.015f;
    constexpr float facingCosine = 0.5f; // more than noise tilts a normal
    constexpr float leastShiftM = 0.2f;  // a patch on the axis of a turn says nothing of it
    const float weight = match.closeness * match.closeness * lesser(rangeM, farthestM) /
                         fmaf(match.noiseSquared, 1 / (sensorNoiseM * sensorNoiseM), 1.f);
    const Vec3 lever = match.p.cross(match.n);
    const float jacobian[6] = {match.n.x, match.n.y, match.n.z, lever.x, lever.y, lever.z};
    int at = SliceSums::hessianAt;
    RL_UNROLL
    for (int i = 0; i < 6; ++i) {
        const float weighted = weight * jacobian[i];
        RL_UNROLL
        for (int j = i; j < 6; ++j, ++at)
            sums.values[at] = fmaf(weighted, jacobian[j], sums.values[at]);
        float& gradient = sums.values[SliceSums::gradientAt + i];
        gradient = fmaf(weighted, match.residualM, gradient);
    }
    sums.values[SliceSums::weightAt] += weight;
    sums.values[SliceSums::countAt] += match.closeness;
    const float sideM = lesser(rangeM, farthestM) * job.pair.source.grid.cellRad(),
                areaM2 = match.closeness * sideM * sideM;
    sums.values[SliceSums::areaAt] += areaM2;
    RL_UNROLL
    for (int weak = 0; weak < mostFreeDirections; ++weak) {
        const float* motion = job.weakDirections[weak];
        const Vec3 shift =
            Vec3{motion[0], motion[1], motion[2]} + Vec3{motion[3], motion[4], motion[5]}.cross(match.p);
        const float along = shift.dot(match.n);
        if (along * along >
            facingCosine * facingCosine * greater(shift.dot(shift), leastShiftM * leastShiftM)) {
            const float count = match.closeness;
            float* support = &sums.values[SliceSums::supportAt + weak * SliceSums::supportSize];
            support[0] += count;
            support[1] += areaM2;
            support[2] += count * match.p.x / rangeM;
            support[3] += count * match.p.y / rangeM;
        }
    }
}

RL_HOST_DEVICE void matchFlat(const MatchJob& job, const Patch& source, SliceSums& sums)
{
    constexpr float sideShare = 0.2f; // of the range: how far along the plane a partner may lie
    const Vec3 p = job.pair.toTarget(source.centre);
    const Cell cell = job.pair.target.grid.cellOf(p);
    const Patch target = job.pair.target.at(cell.row, cell.column);
    const Vec3 sourceNormal = job.pair.turned(source.normal), apart = p - target.centre;
    const float reachM = fmaf(sideShare, target.nearestM, 3 * job.scaleM);
    if (!(sourceNormal.dot(target.normal) > sameSurfaceCosine && apart.dot(apart) < reachM * reachM))
        return;
    // The mean of the two normals is exact for two points on one curved surface.
    const Vec3 both = sourceNormal + target.normal, n = both * (1 / both.length());
    const float residualM = n.dot(apart);
    const float noiseSquared =
        1e-6f * float(source.thicknessMm * source.thicknessMm + target.thicknessMm * target.thicknessMm);
    addPlane(job, {p, n, residualM, noiseSquared, closenessOf(residualM * residualM, job.scaleM)},
             lesser(source.nearestM, target.nearestM), sums);
}

RL_HOST_DEVICE void matchUpright(const MatchJob& job, const Patch& source, SliceSums& sums)
{
    constexpr float sideM = 0.05f; // two scans see different sides of it
    const Surface& target = job.pair.target;
    const Vec3 p = job.pair.toTarget(source.centre);
    const float noiseM = fmaf(0.5f * source.nearestM, target.grid.cellRad(), sideM);
    const float scaleM = greater(job.scaleM, noiseM);
    const Vec3 apart = target.fromNearestUpright(p, target.grid.cellOf(p), 2 * scaleM);
    if (!(apart.dot(apart) < 9 * scaleM * scaleM))
        return;
    const float closeness = closenessOf(apart.dot(apart), scaleM);
    addPlane(job, {p, {1, 0, 0}, apart.x, noiseM * noiseM, closeness}, source.nearestM, sums);
    addPlane(job, {p, {0, 1, 0}, apart.y, noiseM * noiseM, closeness}, source.nearestM, sums);
}

template <class System>
void execute(System& system, const MatchSurfaces& stage)
{
    constexpr int slices = MatchSurfaces::slices;
    system.forEach(
        std::int64_t(stage.count) * slices,
        [stage] RL_DEVICE(std::int64_t i) {
            const MatchJob job = stage.jobs[i / slices];
            const int cells = job.pair.source.grid.cells();
            const int length = (cells / job.every / slices + 1) * job.every, first = int(i % slices) * length;
            SliceSums sums{};
            for (int cell = first; cell < lesser(cells, first + length); cell += job.every) {
                if (const Patch source = job.pair.source.patches[cell]; source.isSource())
                    source.shape == Patch::Flat ? matchFlat(job, source, sums)
                                                : matchUpright(job, source, sums);
            }
            stage.sliceSums[i] = sums;
        },
        slices / 4);
    system.forEach(
        std::int64_t(stage.count) * MatchSums::size,
        [stage] RL_DEVICE(std::int64_t i) {
            const std::int64_t job = i / MatchSums::size, value = i % MatchSums::size;
            double sum = 0;
            constexpr int together = 16; // loads that need not wait for each other
            for (int first = 0; first < slices; first += together) {
                float part = 0;
                RL_UNROLL
                for (int slice = 0; slice < together; ++slice)
                    part += stage.sliceSums[job * slices + first + slice].values[value];
                sum += part;
            }
            stage.sums[job].values[value] = sum;
        },
        16 * MatchSums::size);
}

RL_STAGE(MatchSurfaces);

} // namespace rangeloom
