// Scores scans against their partners. Within each group of partners the one that agrees best counts, so that
// a bad scan does not spoil its neighbours' scores; the worst group is the scan's score.
#pragma once

#include "pipeline/alignment/Partners.h"
#include "pipeline/alignment/ScanComparer.h"
#include "rangeloom/Alignment.h"

namespace rangeloom {

struct ScoreDetail {
    ScanScore score;
    std::vector<std::int64_t> partners = {};
    std::vector<std::int64_t> bestPartners = {}; // of each group
};

class Scorer {
public:
    // `sceneRangeM` is that of sceneRangeOf().
    Scorer(ScanComparer& comparer, double sceneRangeM) : m_comparer(comparer), m_sceneRangeM(sceneRangeM) {}

    // A pair that has not moved since an earlier call is not measured again.
    std::vector<ScoreDetail> score(const std::vector<Pose>& poses, const std::vector<std::int64_t>& scans);
    std::vector<ScoreDetail> scoreAll(const std::vector<Pose>& poses);

    // That of two scans that were last scored against each other, the lower first.
    const IcpResult& icpOf(std::int64_t first, std::int64_t second) const
    {
        return m_measured.at({first, second}).judgement.icp;
    }

    void forget() { m_measured.clear(); } // after the scans themselves have changed

private:
    struct Measured {
        ScanPair pair;
        ScanComparer::Judgement judgement;
    };
    using Ends = std::pair<std::int64_t, std::int64_t>; // the lower first

    ScanComparer& m_comparer;
    double m_sceneRangeM;
    std::map<Ends, Measured> m_measured;
};

// The typical range of a sequence, from a few of its scans.
double sceneRangeOf(ScanComparer& comparer, std::int64_t scans);

} // namespace rangeloom
