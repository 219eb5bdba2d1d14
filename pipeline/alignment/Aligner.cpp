#include "pipeline/alignment/Aligner.h"

#include "core/Stopwatch.h"
#include "core/Text.h"

#include <set>

namespace rangeloom {
namespace {

ScanComparer::ReadScan readerOf(const ScanSource& scans, const Progress& progress)
{
    return [scans, quiet = progress.quiet()](std::int64_t index) {
        return scans.read(index, Labels::Skip, quiet);
    };
}

PoseScores scoresIn(const std::vector<ScoreDetail>& details)
{
    PoseScores scores;
    for (const ScoreDetail& detail : details)
        scores.scans.push_back(detail.score);
    return scores;
}

std::vector<ScanPair> pairsAtSteps(const std::vector<Pose>& poses, std::initializer_list<int> steps)
{
    std::vector<ScanPair> pairs;
    for (std::int64_t second = 0; second < std::ssize(poses); ++second) {
        for (const int step : steps) {
            if (second >= step)
                pairs.push_back(pairUnder(poses, second - step, second));
        }
    }
    return pairs;
}

std::vector<ScanPair> revisitPairs(const std::vector<Pose>& poses, double sceneRangeM)
{
    const Partners partners(poses, sceneRangeM);
    std::set<std::pair<std::int64_t, std::int64_t>> seen;
    std::vector<ScanPair> pairs;
    for (std::int64_t scan = 0; scan < std::ssize(poses); ++scan) {
        if (const auto others = partners.revisitsOf(scan); !others.empty()) {
            if (const auto [ends, isNew] = seen.insert(std::minmax(scan, others[0])); isNew)
                pairs.push_back(pairUnder(poses, ends->first, ends->second));
        }
    }
    return pairs;
}

// Gives a scan that came out worse its old score back. The first time, it keeps its old motion to the
// partners that gave that score, and can still move with them. After that, it is held where it was with its
// partners, and each time with twice as many scans around those.
void restoreScore(PoseGraph& graph, std::int64_t scan, const ScoreDetail& before, const ScoreDetail& after,
                  int attempt)
{
    if (attempt == 0) {
        for (const std::int64_t other : before.bestPartners)
            graph.edges.push_back(PoseEdge::rigid(scan, other, pairUnder(graph.given, scan, other).motion));
        return;
    }
    const std::int64_t reach = (std::int64_t(1) << (attempt - 1)) - 1, size = std::ssize(graph.given);
    for (const auto& centres : {std::vector{scan}, before.partners, after.partners}) {
        for (const std::int64_t centre : centres) {
            for (std::int64_t i = std::max<std::int64_t>(0, centre - reach);
                 i <= std::min(size - 1, centre + reach); ++i)
                graph.heldAt[i] = graph.given[i];
        }
    }
}

// The same graph, in which only the poses near some scans can move on from `poses`. The others then need not
// be scored again.
PoseGraph heldButNear(PoseGraph graph, const std::vector<Pose>& poses, const std::vector<std::int64_t>& scans)
{
    constexpr std::int64_t reach = 24;
    for (std::int64_t i = 0; i < std::ssize(poses); ++i) {
        const auto next = std::ranges::lower_bound(scans, i - reach);
        if (!graph.heldAt[i] && (next == scans.end() || *next > i + reach))
            graph.heldAt[i] = poses[i];
    }
    return graph;
}

bool isWorse(const ScanScore& before, const ScanScore& after)
{
    return before.errorM() && (!after.errorM() || after.errorM() > before.errorM());
}

} // namespace

Aligner::Aligner(Backend& backend, const ScanSource& scans, const Progress& progress)
    : m_scans(scans), m_progress(progress), m_comparer(backend, readerOf(scans, progress), progress),
      m_sceneRangeM(sceneRangeOf(m_comparer, scans.size())), m_scorer(m_comparer, m_sceneRangeM),
      m_fixedDirections(scans.size())
{
}

PoseScores Aligner::check()
{
    return scoresIn(m_scorer.scoreAll(m_scans.poses));
}

PoseScores Aligner::checkAgain(PoseScores scores, const std::vector<Pose>& earlier)
{
    const Partners then(earlier, m_sceneRangeM), now(m_scans.poses, m_sceneRangeM);
    const auto hasMoved = [&](std::int64_t scan) { return earlier[scan] != m_scans.poses[scan]; };
    std::vector<std::int64_t> stale;
    for (std::int64_t scan = 0; scan < m_scans.size(); ++scan) {
        if (hasMoved(scan) || then.revisitsOf(scan) != now.revisitsOf(scan) ||
            std::ranges::any_of(now.of(scan), hasMoved, &Partner::scan))
            stale.push_back(scan);
    }
    const std::vector<ScoreDetail> details = m_scorer.score(m_scans.poses, stale);
    for (size_t i = 0; i < stale.size(); ++i)
        scores.scans[stale[i]] = details[i].score;
    return scores;
}

std::vector<PoseEdge> Aligner::measureEdges(const std::vector<ScanPair>& pairs, double scaleM)
{
    return edgesOf(pairs, m_comparer.align(pairs, scaleM, "Aligning scans"));
}

std::vector<PoseEdge> Aligner::edgesOf(const std::vector<ScanPair>& pairs,
                                       const std::vector<IcpResult>& results)
{
    std::vector<PoseEdge> edges;
    for (size_t i = 0; i < pairs.size(); ++i) {
        if (results[i].fixedDirections > 0)
            edges.push_back({pairs[i].first, pairs[i].second, results[i].motion, results[i].information});
        for (const std::int64_t end : {pairs[i].first, pairs[i].second})
            m_fixedDirections[end] = std::max(m_fixedDirections[end], results[i].fixedDirections);
    }
    return edges;
}

std::vector<Pose> Aligner::solve(const PoseGraph& graph)
{
    const Stopwatch watch;
    std::vector<Pose> poses = graph.solve();
    m_solveMs += watch.ms();
    return poses;
}

// Consecutive scans come first, so that the pairs further apart start from nearly the right motion.
std::vector<Pose> Aligner::measureGraph(PoseGraph& graph, const std::vector<Pose>& start)
{
    m_scorer.scoreAll(start); // it runs their ICP, unless it already has
    const std::vector<ScanPair> consecutive = pairsAtSteps(start, {1});
    std::vector<IcpResult> results(consecutive.size());
    std::ranges::transform(consecutive, results.begin(),
                           [&](const ScanPair& pair) { return m_scorer.icpOf(pair.first, pair.second); });
    graph.edges = edgesOf(consecutive, results);
    const std::vector<Pose> chained = solve(graph);
    for (const auto& edges : {measureEdges(pairsAtSteps(chained, {3, 6}), fineScaleM),
                              measureEdges(revisitPairs(chained, m_sceneRangeM), coarseScaleM)})
        graph.edges.insert(graph.edges.end(), edges.begin(), edges.end());
    return solve(graph);
}

void Aligner::readFrom(const ScanSource& scans)
{
    m_comparer.replaceScans(readerOf(scans, m_progress));
    m_scorer.forget();
}

void Aligner::deskewBy(const std::vector<Pose>& poses)
{
    if (m_scans.deskews)
        readFrom(m_scans.withPoses(poses));
}

std::vector<ScoreDetail> Aligner::undoHarm(PoseGraph& graph, std::vector<Pose>& poses,
                                           const std::vector<ScoreDetail>& before)
{
    std::vector<int> attempts(m_scans.size());
    while (poses != graph.given) { // where every pose ends, if nothing less helps
        deskewBy(poses);
        std::vector<ScoreDetail> after = m_scorer.scoreAll(poses);
        std::vector<std::int64_t> worse;
        bool holdsMore = false;
        for (std::int64_t scan = 0; scan < m_scans.size(); ++scan) {
            if (isWorse(before[scan].score, after[scan].score)) {
                worse.push_back(scan);
                holdsMore |= attempts[scan] > 0;
                restoreScore(graph, scan, before[scan], after[scan], attempts[scan]++);
            }
        }
        if (worse.empty())
            return after;
        poses = solve(holdsMore ? graph : heldButNear(graph, poses, worse));
    }
    return before;
}

Aligner::Result Aligner::alignAll()
{
    constexpr int deskewRounds = 2; // sweeps are corrected by their poses, so better poses give better sweeps
    const std::vector<ScoreDetail> before = m_scorer.scoreAll(m_scans.poses);
    PoseGraph graph{m_scans.poses, std::vector<std::optional<Pose>>(m_scans.size())};
    if (m_scans.deskews && !m_scans.hasFasterPoses()) { // the noise in the given poses would bend every sweep
        ScanSource asStored = m_scans;
        asStored.deskews = false;
        readFrom(asStored);
    }
    std::vector<Pose> poses = measureGraph(graph, m_scans.poses);
    for (int round = 0; m_scans.deskews && round < deskewRounds; ++round) {
        deskewBy(poses);
        poses = measureGraph(graph, poses);
    }
    const std::vector<ScoreDetail> after = undoHarm(graph, poses, before);

    Result result{poses, scoresIn(before), scoresIn(after), {}};
    if (poses == m_scans.poses)
        result.notes.emplace_back(
            "the poses stay as given, since no others were found under which no scan scores worse");
    const auto unmatched = std::ranges::count(m_fixedDirections, 0);
    const auto loose = m_scans.size() - unmatched - std::ranges::count(m_fixedDirections, 6);
    if (unmatched > 0)
        result.notes.push_back(
            fmt::format("{} too little with any other to be aligned",
                        counted(unmatched, "scan") + (unmatched == 1 ? " shares" : " share")));
    if (loose > 0)
        result.notes.push_back(fmt::format("the scene does not fix every direction for {}, as in a corridor "
                                           "or a field; those directions stay as given",
                                           counted(loose, "scan")));
    return result;
}

std::optional<Pose> Aligner::alignOne(std::int64_t scan)
{
    const ScoreDetail before = m_scorer.score(m_scans.poses, {scan})[0];
    // A graph of the scan and its partners alone, with the scan first.
    PoseGraph graph{{m_scans.poses[scan]}, {std::nullopt}};
    std::vector<ScanPair> pairs;
    for (const std::int64_t other : before.partners)
        pairs.push_back(pairUnder(m_scans.poses, other, scan));
    for (PoseEdge edge : measureEdges(pairs, coarseScaleM)) {
        graph.given.push_back(m_scans.poses[edge.first]);
        graph.heldAt.emplace_back(m_scans.poses[edge.first]);
        edge.first = std::ssize(graph.given) - 1;
        edge.second = 0;
        graph.edges.push_back(edge);
    }
    std::vector<Pose> poses = m_scans.poses;
    poses[scan] = solve(graph)[0];
    return graph.edges.empty() || isWorse(before.score, m_scorer.score(poses, {scan})[0].score)
               ? std::nullopt
               : std::optional(poses[scan]);
}

std::optional<Pose> alignToMap(Backend& backend, const PointCloud& scan, const PointCloud& map,
                               const Pose& start, const Progress& progress)
{
    PointCloud seen = map;
    seen.viewpoint = start;
    ScanComparer comparer(
        backend, [&](std::int64_t index) { return index == 0 ? seen : scan; }, progress);
    const IcpResult result = comparer.align(std::array{ScanPair{0, 1, {}}}, coarseScaleM)[0];
    return result.fixedDirections > 0 ? std::optional(start * result.motion) : std::nullopt;
}

} // namespace rangeloom
