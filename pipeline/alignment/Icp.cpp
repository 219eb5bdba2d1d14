#include "pipeline/alignment/Icp.h"

#include "pipeline/alignment/SmallMotion.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace rangeloom {
namespace {

// From a motion whose turns are in metres at the lever's end, to one in radians.
Vector6 radiansPerMetre(double leverM)
{
    return {1, 1, 1, 1 / leverM, 1 / leverM, 1 / leverM};
}

// For such motions, and as shares of all the weight.
Matrix6 hessianOf(const MatchSums& sums, double leverM)
{
    const Vector6 units = radiansPerMetre(leverM);
    Matrix6 hessian;
    const double* value = sums.values + MatchSums::hessianAt;
    for (int i = 0; i < 6; ++i) {
        for (int j = i; j < 6; ++j)
            hessian(i, j) = hessian(j, i) = *value++ * units[i] * units[j] / sums.values[MatchSums::weightAt];
    }
    return hessian;
}

// The partners that face a weak direction. Noise in the normals gives every direction a little weight, so a
// weak one is fixed only if patches really face it.
struct Support {
    double patches, areaM2, oneSidedness;

    Support(const MatchSums& sums, size_t weak, int every)
    {
        const double* values = sums.values + MatchSums::supportAt + weak * MatchSums::supportSize;
        patches = values[0] * every;
        areaM2 = values[1] * every;
        oneSidedness = std::hypot(values[2], values[3]) / values[0];
    }

    bool exists() const
    {
        constexpr double fewestPatches = 10;
        return patches >= fewestPatches;
    }

    // Neither large nor on several sides.
    bool mayBeOneVehicle(double typicalRangeM) const
    {
        constexpr double vehicleM2 = 15, smallSceneShare = 0.4; // of the typical range, squared
        constexpr double oneSide = 0.85; // the mean of directions within about 55 degrees
        return areaM2 < std::min(vehicleM2, smallSceneShare * typicalRangeM * typicalRangeM) &&
               oneSidedness > oneSide;
    }
};

} // namespace

Icp::Icp(const Pose& motion, Travel travel, double scaleM, double typicalRangeM)
    : m_given(motion), m_result{motion}, m_travel(travel), m_leverM(typicalRangeM)
{
    constexpr double streetRangeM = 8;                      // in a smaller scene, the scales shrink with it
    constexpr double finestM = 0.06, finestIndoorsM = 0.03; // a few times a sensor's noise
    const double size = std::min(1.0, typicalRangeM / streetRangeM);
    m_finestM = std::max(finestIndoorsM, finestM * size);
    m_scaleM = m_startM = std::max(m_finestM, scaleM * std::sqrt(size));
}

MatchJob Icp::nextJob(const SurfacePair& secondIntoFirst)
{
    constexpr int coarseCells = 4000; // enough to come near
    // Odd, so that it does not keep to a few columns.
    m_every = isFinest() ? 1 : (secondIntoFirst.source.grid.cells() / coarseCells) | 1;
    MatchJob job{secondIntoFirst, float(isFinest() ? m_finestM : m_scaleM), m_every};
    const Vector6 units = radiansPerMetre(m_leverM);
    for (size_t weak = 0; weak < m_weak.size(); ++weak) {
        for (int i = 0; i < 6; ++i)
            job.weakDirections[weak][i] = float(m_weak[weak].motion[i] * units[i]);
    }
    return job;
}

void Icp::findWeakDirections(const MatchSums& sums)
{
    const Eigen::SelfAdjointEigenSolver<Matrix6> solver(hessianOf(sums, m_leverM));
    for (int weak = 0; weak < mostFreeDirections; ++weak) {
        Eigen::Map<Vector6>(m_weak[weak].motion.data()) = solver.eigenvectors().col(weak);
        m_weak[weak].share = solver.eigenvalues()[weak];
    }
}

bool Icp::isFree(size_t weak, const MatchSums& sums) const
{
    constexpr double noiseShare = 0.02, vehicleShare = 0.1; // of the weight: the most that each can have
    const Support support(sums, weak, m_every);
    const auto& [motion, share] = m_weak[weak];
    const bool isShift = Vector6(motion.data()).head<3>().squaredNorm() > 0.5;
    // Until the finest scale, partners that are still far off count for too little to tell their size.
    return (share < noiseShare && !support.exists()) ||
           (share < vehicleShare && isShift && isFinest() && support.mayBeOneVehicle(m_leverM));
}

double Icp::move(const MatchSums& sums)
{
    constexpr double damping = 1e-6, allowedRad = 0.5 * pi / 180;
    // Errors of neighbouring patches are not independent, so more partners than this add no certainty.
    constexpr double independentPartners = 200, partnerErrorM = 0.02;
    Matrix6 free = Matrix6::Zero(); // projects onto what the scene does not fix
    m_result.fixedDirections = 6;
    const auto setFree = [&](const Vector6& motion) {
        constexpr double newShare = 0.5; // of its length, that is not free already
        if (const Vector6 rest = motion - free * motion; rest.norm() > newShare) {
            free += rest * rest.transpose() / rest.squaredNorm();
            --m_result.fixedDirections;
        }
    };
    if (m_keepsTravel)
        setFree(smallMotionOf({.position = m_given.position}).normalized());
    for (size_t weak = 0; weak < m_weak.size(); ++weak) {
        if (isFree(weak, sums))
            setFree(Vector6(m_weak[weak].motion.data()));
    }
    const Vector6 units = radiansPerMetre(m_leverM), perUnit = units.cwiseInverse();
    const Vector6 gradient =
        units.cwiseProduct(Vector6(sums.values + MatchSums::gradientAt)) / sums.values[MatchSums::weightAt];
    const Matrix6 fixed = Matrix6::Identity() - free;
    const Matrix6 known = fixed * hessianOf(sums, m_leverM) * fixed;
    Vector6 change =
        -Matrix6(known + free + damping * Matrix6::Identity()).ldlt().solve(Vector6(fixed * gradient));
    if (isFinest()) // it may have seemed fixed on the way
        change += free * smallMotionOf(m_given * m_result.motion.inverse()).cwiseProduct(perUnit);

    m_result.motion = poseOf(change.cwiseProduct(units)) * m_result.motion;
    m_result.correctionM = motionBetweenM(m_given, m_result.motion, m_leverM);
    const double turnM = m_result.correctionM - distanceBetween(m_given, m_result.motion);
    m_result.excessM = m_result.correctionM - std::min(turnM, allowedRad * m_leverM);
    m_result.matchedM2 = sums.values[MatchSums::areaAt];
    m_result.gainedM2 = m_result.matchedM2 - m_givenM2;
    Eigen::Map<Matrix6>(m_result.information.data()) =
        known.cwiseProduct(perUnit * perUnit.transpose()) *
        (std::min(sums.values[MatchSums::countAt], independentPartners) / (partnerErrorM * partnerErrorM));
    return change.norm();
}

void Icp::restartAt(const Pose& motion, double scaleM)
{
    m_result = {motion};
    m_phase = Phase::Survey;
    m_scaleM = m_startM = std::max(m_finestM, scaleM);
    m_stepsAtScale = 0;
}

// Coarse steps can lose their way. The given motion may be good all the same, which the finest alone shows.
void Icp::giveUp()
{
    if (m_startM > m_finestM)
        return restartAt(m_given, m_finestM);
    m_result = {m_given};
    m_phase = Phase::Done;
}

// Traffic that keeps pace fits best if the sensor stands still, and may be all that faces the way of travel.
// That is likelier than poses that drive on steadily while the sensor stands.
bool Icp::followsTraffic() const
{
    constexpr double leastTravelM = 0.5, standingShare = 0.3;
    constexpr double trafficM2 = 60; // the ends of several lorries
    const double travelM = distanceBetween(m_given, {});
    return m_travel == Travel::Steady && travelM > leastTravelM && m_result.gainedM2 < trafficM2 &&
           std::abs(glm::dot(positionOf(m_result.motion), positionOf(m_given))) <
               standingShare * travelM * travelM;
}

void Icp::finish()
{
    m_phase = Phase::Done;
    if (m_keepsTravel)
        return;
    if (followsTraffic()) {
        const glm::dvec3 way = glm::normalize(positionOf(m_given)), found = positionOf(m_result.motion);
        m_keepsTravel = true;
        restartAt(
            poseOf(rotationOf(m_result.motion), found + way * glm::dot(positionOf(m_given) - found, way)),
            fineScaleM);
    } else if (m_result.gainedM2 < 0 && m_result.correctionM > m_finestM) {
        giveUp();
    }
}

void Icp::step(const MatchSums& sums)
{
    constexpr double fewestPartners = 50;
    constexpr double farthestScales = 4; // further from the given motion, it has lost its way
    constexpr double narrowing = 0.45, settledShare = 0.1, finallySettledShare = 0.015; // of the scale
    constexpr int mostStepsAtScale = 6;
    if (m_phase == Phase::Baseline) {
        m_givenM2 = sums.values[MatchSums::areaAt];
        m_phase = Phase::Survey;
        return;
    }
    if (!(sums.values[MatchSums::countAt] * m_every >= fewestPartners))
        return giveUp();
    const double movedM = m_phase == Phase::Narrowing ? move(sums) : INFINITY;
    findWeakDirections(sums);
    m_phase = Phase::Narrowing;
    if (m_result.correctionM > farthestScales * std::max(m_startM, fineScaleM))
        return giveUp();
    if (++m_stepsAtScale < mostStepsAtScale &&
        movedM > (isFinest() ? finallySettledShare : settledShare) * m_scaleM)
        return;
    if (isFinest())
        return finish();
    m_scaleM = std::max(m_finestM, narrowing * m_scaleM);
    m_stepsAtScale = 0;
}

} // namespace rangeloom
