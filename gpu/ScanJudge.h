// Runs the cleaning stages: turns scans into witnesses, and judges scans against them.
#pragma once

#include "gpu/DepthBuffer.h"
#include "gpu/Lenses.h"
#include "gpu/stages/Decide.h"

namespace rl {

struct CleanThresholds {
    double marginM = settings::margin.initial;
    double reachM = settings::reach.initial;
    double votePercent = settings::vote.initial;
};

// All scans are given in their sensor's frame. Buffers are reused from one scan to the next.
class ScanJudge {
public:
    ScanJudge(Backend& backend, const SensorModel& model, const CleanThresholds& thresholds);

    // Fills `image`, for a Witness.
    void testify(const PointCloud& scan, DeviceArray<Testimony>& image);

    // 1 for each point that moved. Scans come in driving order.
    Buffer<std::uint8_t> judge(const PointCloud& scan, const Pose& pose,
                               const std::vector<Witness>& witnesses);

    // Of the last scan judged, padded to whole blocks.
    Buffer<Evidence> evidence() const { return m_evidence.download(); }

private:
    Backend& m_backend;
    CleanThresholds m_thresholds;
    SensorLens m_tables;
    Lens m_lens, m_reachLens;
    DeviceCloud m_scan;
    DepthBuffer m_depth;
    DeviceArray<Witness> m_witnesses;
    DeviceArray<Evidence> m_evidence;
    DeviceArray<std::uint32_t> m_ground, m_movers, m_earlierMovers;
    Pose m_earlierPose;
    DeviceArray<Key> m_voxels;
    DeviceArray<int> m_slotOfPoint, m_parents;
    DeviceArray<Ballot> m_ballots;
    DeviceArray<std::uint8_t> m_moving;
};

} // namespace rl
