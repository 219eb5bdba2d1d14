// How far apart two scans put the same surfaces.
#pragma once

#include "gpu/alignment/GapStage.h"
#include "pipeline/alignment/Icp.h"

#include <optional>

namespace rangeloom {

struct Disagreement {
    // In the direction in which they agree least. Unset where the scans share too little to tell.
    std::optional<double> errorM;

    // The same, but only of surfaces too large to be traffic. This is what a refusal rests on.
    double provenM = 0;

    double confirmedM2 = 0; // the area on which they agree, but for that of the direction that has the most
};

Disagreement disagreementOf(const GapHistograms& histograms);

// Gaps show gross errors, from which ICP cannot find its way. But where few surfaces face an error, as among
// trees or along a road, only ICP's correction shows it. This takes the greater of the two.
Disagreement withCorrection(Disagreement gaps, const IcpResult& icp);

} // namespace rangeloom
