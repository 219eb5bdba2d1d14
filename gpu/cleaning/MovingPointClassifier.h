// Runs the cleaning stages: turns scans into observers, and classifies the points of a scan against them.
#pragma once

#include "gpu/cleaning/VoteStage.h"
#include "gpu/projection/DepthBuffer.h"
#include "gpu/projection/ProjectionTables.h"
#include "rangeloom/Cleaning.h"

namespace rangeloom {

// All scans are given in their sensor's frame. Buffers are reused from one scan to the next.
class MovingPointClassifier {
public:
    MovingPointClassifier(Backend& backend, const SensorModel& model, const CleanThresholds& thresholds);

    // Fills `image`, for an Observer.
    void buildVisibilityImage(const PointCloud& scan, DeviceArray<VisibilityPixel>& image);

    // 1 for each point that moved. Scans come in driving order.
    SharedArray<std::uint8_t> classify(const PointCloud& scan, const Pose& pose,
                                       const std::vector<Observer>& observers);

    // Of the last scan classified, padded to whole blocks.
    SharedArray<Evidence> evidence() const { return m_evidence.download(); }

private:
    Backend& m_backend;
    CleanThresholds m_thresholds;
    ProjectionTables m_tables;
    Projection m_projection, m_reachProjection;
    DeviceCloud m_scan;
    DepthBuffer m_depth;
    DeviceArray<Observer> m_observers;
    DeviceArray<Evidence> m_evidence;
    DeviceArray<std::uint32_t> m_ground, m_movers, m_earlierMovers;
    Pose m_earlierPose;
    DeviceArray<Key> m_voxels;
    DeviceArray<int> m_slotOfPoint, m_parents;
    DeviceArray<VoxelVotes> m_votes;
    DeviceArray<std::uint8_t> m_moving;
};

} // namespace rangeloom
