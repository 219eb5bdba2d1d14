// The quick check of a sequence's poses: how well a few pairs of its scans agree under them.
#pragma once

#include "pipeline/alignment/ScanComparer.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

// Compares a few of a source's scans on the CPU, which is done before CUDA would have started. Scans that
// cannot be read give no evidence; the job that needs them reports them.
class QuickCheck {
public:
    using Ends = std::pair<std::int64_t, std::int64_t>;

    QuickCheck(const ScanSource& scans, const Progress& progress);

    // Spread along the way, each far enough apart for a wrong reading of the poses to show.
    std::vector<Ends> neighbours(const std::vector<Pose>& poses);

    std::vector<Disagreement> measureGaps(const std::vector<Pose>& poses, const std::vector<Ends>& pairs);

    // Of those neighbours, of a few revisits, and across the sharpest bend in the path.
    PoseAgreement agreement(const std::vector<Pose>& poses, const std::vector<Ends>& neighbours);

    // Of a few scans that stood about a scene's width apart. Drift shows only there. 0 if they share too
    // little.
    double distantErrorM(const std::vector<Pose>& poses);

private:
    std::vector<Disagreement> judge(const std::vector<Pose>& poses, const std::vector<Ends>& pairs);
    std::vector<Ends> revisits(const std::vector<Pose>& poses);
    static std::vector<Ends> acrossJump(const std::vector<Pose>& poses);

    std::unique_ptr<Backend> m_backend = makeCpuBackend();
    ScanComparer m_comparer;
    std::int64_t m_mostPairs;
};

// That which the source has, or else measured now.
PoseAgreement agreementOf(const ScanSource& scans, const Progress& progress);

// Up to `wanted` pairs of scans, spread over the sequence, that stood `apartM` apart where it allows that.
std::vector<std::pair<std::int64_t, std::int64_t>> pairsApart(const std::vector<Pose>& poses, double apartM,
                                                              std::int64_t wanted);

} // namespace rangeloom
