// Runs the cleaning stages: turns scans into observers, and finds the objects of a scan and what moved of
// them.
#pragma once

#include "gpu/cleaning/ObjectsStage.h"
#include "gpu/projection/DepthBuffer.h"
#include "gpu/projection/ProjectionTables.h"
#include "rangeloom/Cleaning.h"

namespace rangeloom {

// How one scan is to be read.
struct ScanSetting {
    Pose level;   // a frame at the sensor with z up, in the sensor's own
    double scale; // the size of its scene, as a share of a street's
    Tolerance tolerance;
};

struct ScanObjects {
    SharedArray<ScanObject> objects; // in no fixed order
    SharedArray<int> objectOfPoint;  // -1 for none
};

// All scans are given in their sensor's frame. Buffers are reused from one scan to the next.
class MovingPointClassifier {
public:
    MovingPointClassifier(Backend& backend, const SensorModel& model, const CleanThresholds& thresholds);

    // Fills `image`, for an Observer.
    void buildVisibilityImage(const PointCloud& scan, const Tolerance& tolerance,
                              DeviceArray<VisibilityPixel>& image);

    // Calls `meanwhile` once, when the host would otherwise wait for a GPU.
    ScanObjects classify(const PointCloud& scan, const ScanSetting& setting,
                         const std::vector<Observer>& observers, const std::function<void()>& meanwhile);

    // Of one in `stride` points of the last scan classified: that of its voxel's probe, or all zeros for
    // plain ground.
    SharedArray<Evidence> evidence(std::int64_t stride) const;

private:
    DepthImage project(const PointCloud& scan);
    LevelScan level(const ScanSetting& setting);
    void findObjects(const ShapeProbes& shaped);

    Backend& m_backend;
    float m_voteShare;
    ProjectionTables m_tables;
    Projection m_projection, m_reachProjection;
    RayGeometry m_rays;
    DeviceCloud m_scan{m_backend};
    DepthBuffer m_depth{m_backend};
    DeviceArray<std::uint16_t> m_paddedRanges{m_backend}, m_rowRanges{m_backend};
    DeviceArray<float> m_level{m_backend};
    DeviceArray<std::uint32_t> m_ground{m_backend}, m_claims{m_backend};
    DeviceArray<std::uint8_t> m_cellsUnderThings{m_backend};
    DeviceArray<Key> m_voxels{m_backend};
    DeviceArray<int> m_slotOfPoint{m_backend}, m_pointOfProbe{m_backend}, m_count{m_backend};
    DeviceArray<ProbeShape> m_shapes{m_backend};
    DeviceArray<Observer> m_observers{m_backend};
    DeviceArray<Evidence> m_evidence{m_backend};
    DeviceArray<FindObjects::Role> m_roles{m_backend};
    DeviceArray<int> m_parents{m_backend}, m_objectOfProbe{m_backend}, m_objectOfPoint{m_backend};
    DeviceArray<ScanObject> m_tallies{m_backend}, m_objects{m_backend};
};

} // namespace rangeloom
