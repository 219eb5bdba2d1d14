#include "pipeline/alignment/Scorer.h"

#include "core/Median.h"

#include <numeric>
#include <set>

namespace rangeloom {

double sceneRangeOf(ScanComparer& comparer, std::int64_t scans)
{
    return median(
        {comparer.typicalRangeM(0), comparer.typicalRangeM(scans / 2), comparer.typicalRangeM(scans - 1)});
}

std::vector<ScoreDetail> Scorer::score(const std::vector<Pose>& poses, const std::vector<std::int64_t>& scans)
{
    const Partners finder(poses, m_sceneRangeM);
    std::vector<std::vector<Partner>> partners;
    std::vector<ScanPair> pairs;
    std::set<Ends> seen;
    for (const std::int64_t scan : scans) {
        for (const Partner& partner : partners.emplace_back(finder.of(scan))) {
            const Ends ends = std::minmax(scan, partner.scan);
            const ScanPair pair = pairUnder(poses, ends.first, ends.second);
            const auto known = m_measured.find(ends);
            if (seen.insert(ends).second && (known == m_measured.end() || known->second.pair != pair))
                pairs.push_back(pair);
        }
    }
    const auto measured = m_comparer.judge(pairs, "Comparing scans");
    for (size_t i = 0; i < pairs.size(); ++i)
        m_measured[{pairs[i].first, pairs[i].second}] = {pairs[i], measured[i]};

    std::vector<ScoreDetail> details(scans.size());
    for (size_t i = 0; i < scans.size(); ++i) {
        ScoreDetail& detail = details[i];
        std::map<PartnerGroup, std::pair<double, std::int64_t>> best;
        for (const Partner& partner : partners[i]) {
            detail.partners.push_back(partner.scan);
            if (const auto errorM =
                    m_measured.at(std::minmax(scans[i], partner.scan)).judgement.disagreement.errorM) {
                const std::pair found(std::round(*errorM * 1000) / 1000, partner.scan);
                auto& least = best.try_emplace(partner.group, found).first->second;
                least = std::min(least, found);
            }
        }
        for (const auto& [group, found] : best) {
            detail.bestPartners.push_back(found.second);
            auto& part = group == PartnerGroup::Revisit ? detail.score.revisitM : detail.score.neighboursM;
            part = std::max(part.value_or(0), found.first);
            if (detail.score.errorM() == found.first)
                detail.score.against = found.second;
        }
    }
    return details;
}

std::vector<ScoreDetail> Scorer::scoreAll(const std::vector<Pose>& poses)
{
    std::vector<std::int64_t> scans(poses.size());
    std::iota(scans.begin(), scans.end(), 0);
    return score(poses, scans);
}

} // namespace rangeloom
