#include "pipeline/alignment/Disagreement.h"

#include <algorithm>
#include <numeric>
#include <span>

namespace rangeloom {
namespace {

using Bins = std::span<const unsigned long long>;

double areaM2(Bins bins)
{
    return double(std::accumulate(bins.begin(), bins.end(), 0ULL)) / GapHistograms::unitsPerM2;
}

// The gap that a third of the area stays under. A wrong pose moves all the surfaces that face one way, where
// traffic moves only some.
double lowerThirdM(Bins bins)
{
    double left = double(std::accumulate(bins.begin(), bins.end(), 0ULL)) / 3;
    int bin = 0;
    for (; double(bins[bin]) < left; ++bin)
        left -= double(bins[bin]);
    const double start = GapHistograms::binStart(bin), end = GapHistograms::binStart(bin + 1);
    return GapHistograms::leastM * (start - 1 + (end - start) * left / double(bins[bin]));
}

} // namespace

Disagreement disagreementOf(const GapHistograms& histograms)
{
    constexpr unsigned fewestPatches = 16;
    constexpr double tellingM2 = 8, tellingShare = 0.05; // less is often a single car
    constexpr double trafficM2 = 40, trafficShare = 0.2; // the side of a bus; or indoors, a crowd
    constexpr float confirmingM = 0.25f;

    double totalM2 = 0, mostConfirmedM2 = 0;
    for (const auto& bins : histograms.areas)
        totalM2 += areaM2(bins);
    Disagreement result;
    for (int facing = 0; facing < GapHistograms::facings; ++facing) {
        const Bins bins = histograms.areas[facing];
        const double facingM2 = areaM2(bins);
        if (histograms.patches[facing] < fewestPatches || facingM2 == 0)
            continue;
        const double errorM = lowerThirdM(bins);
        if (facingM2 > std::min(tellingM2, tellingShare * totalM2))
            result.errorM = std::max(result.errorM.value_or(0), errorM);
        if (facingM2 > std::min(trafficM2, trafficShare * totalM2))
            result.provenM = std::max(result.provenM, errorM);
        const double confirmedM2 = areaM2(bins.first(GapHistograms::binOf(confirmingM)));
        result.confirmedM2 += confirmedM2;
        mostConfirmedM2 = std::max(mostConfirmedM2, confirmedM2);
    }
    result.confirmedM2 -= mostConfirmedM2;
    return result;
}

Disagreement withCorrection(Disagreement gaps, const IcpResult& icp)
{
    constexpr double trafficM2 = 20, trafficShare = 0.2; // that must fit better: the ends of several vehicles
    if (icp.fixedDirections > 0)
        gaps.errorM = std::max(gaps.errorM.value_or(0), icp.correctionM);
    if (icp.gainedM2 > std::min(trafficM2, trafficShare * icp.matchedM2))
        gaps.provenM = std::max(gaps.provenM, icp.excessM);
    return gaps;
}

} // namespace rangeloom
