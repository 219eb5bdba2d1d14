#include "pipeline/poses/Agreement.h"

#include "core/Median.h"
#include "pipeline/alignment/Partners.h"

#include <set>

namespace rangeloom {
namespace {

ScanComparer::ReadScan forgivingReader(const ScanSource& scans, const Progress& progress)
{
    return [scans, quiet = progress.quiet()](std::int64_t index) {
        try {
            return scans.read(index, Labels::Skip, quiet);
        } catch (const FileError&) {
            return PointCloud::withSize(0);
        }
    };
}

// Reading is what takes the time, so large files get fewer.
std::int64_t affordablePairs(const ScanSource& scans)
{
    constexpr std::int64_t most = 6, fewest = 3, bytes = 40 << 20;
    std::error_code missing;
    const auto size =
        scans.files.empty() ? 0 : std::int64_t(std::filesystem::file_size(scans.files[0], missing));
    return size <= 0 ? most : std::clamp(bytes / (3 * size), fewest, most);
}

// The lesser of how far apart the two are as they stand, and if they are inverted.
double leastMotionM(const Pose& a, const Pose& b, double leverM)
{
    return std::min(motionBetweenM(a, b, leverM), motionBetweenM(a.inverse(), b.inverse(), leverM));
}

std::vector<ScanPair> pairsUnder(const std::vector<Pose>& poses, const std::vector<QuickCheck::Ends>& pairs)
{
    std::vector<ScanPair> posed(pairs.size());
    std::ranges::transform(pairs, posed.begin(),
                           [&](const auto& ends) { return pairUnder(poses, ends.first, ends.second); });
    return posed;
}

// Traffic may spoil a few pairs, so the worst third is passed over.
PoseAgreement::Figure figureOf(std::vector<Disagreement> measured)
{
    std::erase_if(measured, [](const Disagreement& pair) { return !pair.errorM; });
    std::ranges::sort(measured, std::greater(), &Disagreement::provenM);
    if (measured.empty())
        return {};
    const Disagreement& telling = measured[measured.size() / 3];
    return {telling.errorM.value_or(0), telling.provenM, true};
}

} // namespace

QuickCheck::QuickCheck(const ScanSource& scans, const Progress& progress)
    : m_comparer(*m_backend, forgivingReader(scans, progress), progress), m_mostPairs(affordablePairs(scans))
{
}

std::vector<QuickCheck::Ends> QuickCheck::neighbours(const std::vector<Pose>& poses)
{
    constexpr std::int64_t mostStep = 20;
    constexpr double streetM = 10, standingShare = 1e-3;
    constexpr std::array apartShares{0.4, 0.15}; // of the scene's size
    const std::int64_t size = std::ssize(poses);
    if (size < 2)
        return {};
    const double sceneM = std::min(streetM, m_comparer.typicalRangeM(0));
    // A stop takes up little of the way, and a jump no more than a long step.
    std::vector<double> wayM{0};
    for (std::int64_t i = 1; i < size; ++i)
        wayM.push_back(wayM.back() + std::clamp(leastMotionM(poses[i - 1], poses[i], sceneM),
                                                standingShare * sceneM, sceneM / 2));
    std::set<Ends> pairs;
    for (std::int64_t k = 0; k < m_mostPairs; ++k) {
        const double startM = wayM.back() * double(k) / double(m_mostPairs);
        const std::int64_t first = std::upper_bound(wayM.begin(), wayM.end() - 1, startM) - wayM.begin() - 1;
        std::int64_t second = first + 1;
        while (second < std::min(size - 1, first + mostStep) &&
               leastMotionM(poses[first], poses[second], sceneM) < apartShares[k % 2] * sceneM)
            ++second;
        pairs.emplace(first, second);
    }
    return {pairs.begin(), pairs.end()};
}

std::vector<QuickCheck::Ends> QuickCheck::revisits(const std::vector<Pose>& poses)
{
    constexpr std::int64_t mostAsked = 256;
    const Partners partners(poses, m_comparer.typicalRangeM(0));
    std::vector<Ends> found, pairs;
    for (std::int64_t scan = 0; scan < std::ssize(poses); scan += std::ssize(poses) / mostAsked + 1) {
        if (const auto others = partners.revisitsOf(scan); !others.empty() && others[0] < scan)
            found.emplace_back(others[0], scan);
    }
    const size_t wanted = std::min<size_t>(found.size(), m_mostPairs / 2);
    for (size_t k = 0; k < wanted; ++k)
        pairs.push_back(found[middleOfPart(std::int64_t(k), std::int64_t(wanted), std::ssize(found))]);
    return pairs;
}

std::vector<Disagreement> QuickCheck::measureGaps(const std::vector<Pose>& poses,
                                                  const std::vector<Ends>& pairs)
{
    return m_comparer.measureGaps(pairsUnder(poses, pairs));
}

std::vector<Disagreement> QuickCheck::judge(const std::vector<Pose>& poses, const std::vector<Ends>& pairs)
{
    std::vector<Disagreement> results(pairs.size());
    std::ranges::transform(m_comparer.judge(pairsUnder(poses, pairs)), results.begin(),
                           &ScanComparer::Judgement::disagreement);
    return results;
}

// Both pairs reach across the place, so that one bad pose there spoils only one of them.
std::vector<QuickCheck::Ends> QuickCheck::acrossJump(const std::vector<Pose>& poses)
{
    double mostM = 0.3; // no vehicle changes its step by this from one sweep to the next
    std::vector<Ends> pairs;
    for (std::int64_t k = 2; k + 2 < std::ssize(poses); ++k) {
        const glm::dvec3 bend =
            positionOf(poses[k - 1]) - 2.0 * positionOf(poses[k]) + positionOf(poses[k + 1]);
        if (glm::length(bend) > mostM) {
            mostM = glm::length(bend);
            pairs = {{k - 2, k + 1}, {k - 1, k + 2}};
        }
    }
    return pairs;
}

PoseAgreement QuickCheck::agreement(const std::vector<Pose>& poses, const std::vector<Ends>& neighbours)
{
    if (neighbours.empty())
        return {};
    PoseAgreement agreement{figureOf(judge(poses, neighbours)), figureOf(judge(poses, revisits(poses)))};
    if (const auto pairs = acrossJump(poses); !pairs.empty()) {
        const Disagreement lesser = std::ranges::min(judge(poses, pairs), {}, &Disagreement::provenM);
        agreement.jump = {lesser.errorM.value_or(0), lesser.provenM};
        agreement.jumpAt = pairs[0].first + 2;
    }
    return agreement;
}

std::vector<std::pair<std::int64_t, std::int64_t>> pairsApart(const std::vector<Pose>& poses, double apartM,
                                                              std::int64_t wanted)
{
    constexpr std::int64_t mostStep = 100;
    const std::int64_t size = std::ssize(poses);
    std::set<QuickCheck::Ends> pairs;
    for (std::int64_t k = 0; k < wanted; ++k) {
        std::int64_t first = middleOfPart(k, wanted, size), second = first;
        while (second - first < std::min(mostStep, size - 1) &&
               distanceBetween(poses[first], poses[second]) < apartM) {
            first = std::max<std::int64_t>(0, first - 1);
            second = std::min(size - 1, second + 1);
        }
        pairs.emplace(first, second);
    }
    return {pairs.begin(), pairs.end()};
}

double QuickCheck::distantErrorM(const std::vector<Pose>& poses)
{
    constexpr std::int64_t pairs = 3;
    const double apartM = 1.5 * m_comparer.typicalRangeM(0);
    std::vector<double> errorsM;
    for (const Disagreement& pair : judge(poses, pairsApart(poses, apartM, pairs))) {
        if (pair.errorM)
            errorsM.push_back(*pair.errorM);
    }
    return median(errorsM);
}

PoseAgreement agreementOf(const ScanSource& scans, const Progress& progress)
{
    if (scans.agreement || scans.size() < 2)
        return scans.agreement.value_or(PoseAgreement());
    QuickCheck check(scans, progress);
    return check.agreement(scans.poses, check.neighbours(scans.poses));
}

} // namespace rangeloom
