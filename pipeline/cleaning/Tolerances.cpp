#include "pipeline/cleaning/Tolerances.h"

#include "core/Median.h"
#include "pipeline/poses/Agreement.h"

namespace rangeloom {

double sceneScaleOf(const PointCloud& scan)
{
    constexpr std::int64_t samples = 1024;
    constexpr double farShare = 0.85; // the nearer points are mostly ground, whatever the scene
    constexpr double streetM = 14;    // that share of a street's points lies within this, or farther
    constexpr double farthestShare =
        0.97; // and this within twice that, even for a sensor that mostly sees the ground
    constexpr double leastScale = 0.01;
    std::vector<double> rangesM;
    for (std::int64_t k = 0; k < samples && scan.size > 0; ++k) {
        if (const auto i = std::int64_t(hashBits(k) % scan.size); scan.isValid(i))
            rangesM.push_back(glm::length(scan.point(i)));
    }
    if (rangesM.empty())
        return 1;
    return std::clamp(
        std::max(quantile(rangesM, farShare) / streetM, quantile(rangesM, farthestShare) / (2 * streetM)),
        leastScale, 1.0);
}

double measurePoseErrorM(const ScanSource& scans, const Progress& progress)
{
    const PoseAgreement agreement = agreementOf(scans, progress);
    return std::max({agreement.neighbours.errorM, agreement.revisits.errorM,
                     QuickCheck(scans, progress).distantErrorM(scans.poses)});
}

Tolerance toleranceOf(double scale, double poseErrorM, const SweepMotion& motion,
                      std::optional<double> marginM)
{
    // In a street, for range noise, leaves and rough walls.
    constexpr double leastMarginM = 0.15, leastSidewaysM = 0.05, widerM = 0.3, typicalRangeM = 10;
    constexpr double marginPerError = 1.5;
    constexpr double driftPerError =
        5; // the measure passes over the worst surfaces, so it shows little of drift
    constexpr double sidewaysBendShare = 0.35; // a sweep takes a quarter of its time from ahead to abeam
    const double errorM =
        marginM ? std::max(poseErrorM, (*marginM - leastMarginM * scale) / marginPerError) : poseErrorM;
    const double sidewaysM =
        std::max(leastSidewaysM * scale, errorM); // at the typical range; half is from rotation
    const double bendM = glm::length(motion.travelM) + glm::length(motion.turnRad) * typicalRangeM * scale;
    return {.marginM = float(marginM.value_or(std::max(leastMarginM * scale, marginPerError * errorM))),
            .sidewaysM = float(sidewaysM / 2),
            .sidewaysShare = float(sidewaysM / 2 / (typicalRangeM * scale)),
            .wideM = float(sidewaysM + std::max(widerM * scale, sidewaysBendShare * bendM)),
            .mostDriftM = float(driftPerError * errorM),
            .isBent = motion.isUncorrected};
}

} // namespace rangeloom
