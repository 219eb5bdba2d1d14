// Refines poses: ICP measures the motions between neighbours and between revisits, and a pose graph joins
// those.
#pragma once

#include "pipeline/alignment/PoseGraph.h"
#include "pipeline/alignment/Scorer.h"
#include "pipeline/scans/ScanSource.h"

namespace rangeloom {

class Aligner {
public:
    Aligner(Backend& backend, const ScanSource& scans, const Progress& progress);

    // Of every scan, under the poses given.
    PoseScores check();

    // The same, given the scores under earlier poses: only scans with a partner that has moved are scored
    // again.
    PoseScores checkAgain(PoseScores scores, const std::vector<Pose>& earlier);

    struct Result {
        std::vector<Pose> poses;
        PoseScores before, after;
        std::vector<std::string> notes;
    };
    Result alignAll();

    // One scan's pose, fitted to its partners, which stay where they are. Unset if that would score worse.
    std::optional<Pose> alignOne(std::int64_t scan);

    double computeMs() const { return m_comparer.computeMs() + m_solveMs; }

private:
    std::vector<PoseEdge> measureEdges(const std::vector<ScanPair>& pairs, double scaleM);
    std::vector<PoseEdge> edgesOf(const std::vector<ScanPair>& pairs, const std::vector<IcpResult>& results);
    std::vector<Pose> measureGraph(PoseGraph& graph, const std::vector<Pose>& start);
    // Changes the graph and the poses until no scan scores worse than before. Returns their scores.
    std::vector<ScoreDetail> undoHarm(PoseGraph& graph, std::vector<Pose>& poses,
                                      const std::vector<ScoreDetail>& before);
    std::vector<Pose> solve(const PoseGraph& graph);
    void readFrom(const ScanSource& scans);
    void deskewBy(const std::vector<Pose>& poses);

    const ScanSource& m_scans;
    Progress m_progress;
    ScanComparer m_comparer;
    double m_sceneRangeM;
    Scorer m_scorer;
    double m_solveMs = 0;
    std::vector<int> m_fixedDirections; // the most that any of a scan's edges fixed
};

// One scan's pose, fitted to a map of other scans as that is seen from `start`.
std::optional<Pose> alignToMap(Backend& backend, const PointCloud& scan, const PointCloud& map,
                               const Pose& start, const Progress& progress);

} // namespace rangeloom
