// Compares pairs of scans on a backend. It reads the scans that the pairs name, and keeps the surfaces of
// those last used, in a share of the free memory.
#pragma once

#include "gpu/alignment/SurfaceBuilder.h"
#include "pipeline/alignment/Disagreement.h"
#include "pipeline/alignment/Icp.h"
#include "rangeloom/Progress.h"

#include <map>

namespace rangeloom {

struct ScanPair {
    std::int64_t first, second;
    Pose motion; // of the second sensor, in the frame of the first
    Travel travel = Travel::Unsteady;

    bool operator==(const ScanPair&) const = default;
};

ScanPair pairUnder(const std::vector<Pose>& poses, std::int64_t first, std::int64_t second);

class ScanComparer {
public:
    // Gives a scan whose viewpoint, if any, is where its sensor stood. It is called from any thread.
    using ReadScan = std::function<PointCloud(std::int64_t)>;

    ScanComparer(Backend& backend, ReadScan read, const Progress& progress);

    // Each gives one result for each pair, and is fastest where pairs that share scans follow each other.
    // With a `task`, it reports its progress.
    std::vector<Disagreement> measureGaps(std::span<const ScanPair> pairs);
    // Starts from each pair's motion, which may be off by about `scaleM`.
    std::vector<IcpResult> align(std::span<const ScanPair> pairs, double scaleM, std::string_view task = {});

    // Both, taken together by withCorrection().
    struct Judgement {
        Disagreement disagreement;
        IcpResult icp;
    };
    std::vector<Judgement> judge(std::span<const ScanPair> pairs, std::string_view task = {});

    double typicalRangeM(std::int64_t scan);

    // The scans have changed, and are read by this from now on.
    void replaceScans(ReadScan read);

    double computeMs() const { return m_computeMs; } // so far, without the reading

private:
    struct Held {
        OwnedSurface surface;
        std::int64_t lastUse;
    };

    void forEachBatch(std::span<const ScanPair> pairs, std::string_view task,
                      const std::function<void(std::span<const ScanPair>)>& work);
    void hold(std::span<const ScanPair> pairs);
    std::vector<Disagreement> gapsOfBatch(std::span<const ScanPair> batch);
    std::vector<IcpResult> alignBatch(std::span<const ScanPair> batch, double scaleM);
    DeviceArray<Patch> roomForSurface();
    SurfacePair surfacesOf(std::int64_t source, std::int64_t target, const Pose& targetInSource) const;

    Backend& m_backend;
    ReadScan m_read;
    Progress m_progress;
    SurfaceBuilder m_builder;
    size_t m_mostSurfaces;
    std::map<std::int64_t, Held> m_held;
    std::int64_t m_uses = 0;
    double m_computeMs = 0;

    DeviceArray<SurfacePair> m_pairs;
    DeviceArray<GapHistograms> m_histograms;
    DeviceArray<MatchJob> m_jobs;
    DeviceArray<SliceSums> m_sliceSums;
    DeviceArray<MatchSums> m_sums;
};

} // namespace rangeloom
