#include "pipeline/poses/PoseVerdict.h"

#include "pipeline/poses/Agreement.h"
#include "pipeline/poses/PoseReading.h"

namespace rangeloom {
namespace {

struct Misfit {
    std::string figure, causes;
};

// Unset where the poses pass. A margin below the usual one does not make the check stricter.
std::optional<Misfit> misfitOf(const ScanSource& scans, const PoseAgreement& agreement, double marginM)
{
    constexpr double binShare = 1.1; // the figures come from histograms
    const double mostM = binShare * std::max(marginM, MergeOptions().marginM);
    const auto text = [](const std::string& which, const PoseAgreement::Figure& figure) {
        return fmt::format("the poses do not fit the scans: {} disagree by {:.2f} m", which, figure.errorM);
    };
    if (agreement.neighbours.provenM > mostM)
        return Misfit{
            text("neighbouring scans", agreement.neighbours),
            fmt::format("They may be noisy, those of a body on which the LiDAR is turned or shifted "
                        "(ScanOptions::extrinsic), or of other scans or another clock{}",
                        scans.deskews ? ""
                                      : "; or the sweeps may be bent by fast motion (ScanOptions::deskew)")};
    if (agreement.revisits.provenM > mostM)
        return Misfit{text("two passes by one place", agreement.revisits),
                      "They have probably drifted, with no loop closed"};
    if (agreement.jump.provenM > mostM)
        return Misfit{text("the scans before and after " + scans.scanNames[agreement.jumpAt], agreement.jump),
                      "They jump there, as after a new GPS fix or a lost track"};
    return std::nullopt;
}

} // namespace

std::vector<std::string> poseWarnings(const ScanSource& scans, const Progress& progress)
{
    std::vector<std::string> warnings;
    if (scans.trustsPoses || scans.poses.empty())
        return warnings;
    if (!scans.poseDoubt.empty())
        warnings.push_back(scans.poseDoubt);
    if (const auto misfit = misfitOf(scans, agreementOf(scans, progress), 0))
        warnings.push_back(misfit->figure);
    return warnings;
}

std::vector<std::string> requireFittingPoses(const ScanSource& scans, double marginM,
                                             const Progress& progress)
{
    scans.requireSettledPoses();
    if (scans.trustsPoses)
        return {};
    const PoseAgreement agreement = agreementOf(scans, progress);
    const auto misfit = misfitOf(scans, agreement, marginM);
    if (!misfit && scans.size() > 1 && !agreement.neighbours.hasEvidence)
        return {"the poses could not be checked: under them, neighbouring scans share too little"};
    if (!misfit)
        return {};
    const bool restsOnCheck = scans.poseOrigin && scans.poseOrigin->isUnusual;
    throw FileError(
        scans.name,
        fmt::format("{}. {}. rangeloom::checkPoses shows where, and rangeloom::align mends errors of up to a "
                    "metre or "
                    "two; a larger CleanThresholds::marginM allows for them{}",
                    misfit->figure, misfit->causes,
                    restsOnCheck
                        ? ". ScanOptions::trustPoses is no help here: it skips this check, and so reads "
                          "the poses in the usual way, under which they fit far worse"
                        : ", and ScanOptions::trustPoses skips this check"));
}

} // namespace rangeloom
