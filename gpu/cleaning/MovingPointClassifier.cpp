#include "gpu/cleaning/MovingPointClassifier.h"

#include "gpu/cleaning/EvidenceStage.h"

namespace rangeloom {

MovingPointClassifier::MovingPointClassifier(Backend& backend, const SensorModel& model,
                                             const CleanThresholds& thresholds)
    : m_backend(backend), m_thresholds(thresholds), m_tables(backend),
      m_projection(m_tables.make(model, {}, {})), m_reachProjection(m_projection), m_scan(backend),
      m_depth(backend), m_observers(backend), m_evidence(backend), m_ground(backend), m_movers(backend),
      m_earlierMovers(backend), m_voxels(backend), m_slotOfPoint(backend), m_parents(backend),
      m_votes(backend), m_moving(backend)
{
    m_reachProjection.maxSquared =
        std::min(m_projection.maxSquared, float(thresholds.reachM * thresholds.reachM));
    m_movers.resizeFilled(GroundGrid::cells, 0);
}

void MovingPointClassifier::buildVisibilityImage(const PointCloud& scan, DeviceArray<VisibilityPixel>& image)
{
    // To each side: the yaw error of usual poses, and of poor ones.
    constexpr double fineDeg = 0.35, coarseDeg = 0.9;
    const auto columns = [&](double degrees) {
        return std::clamp(int(std::lround(degrees * m_projection.columns.perHalfTurn / 180)), 1,
                          m_projection.width);
    };
    m_scan.upload(scan);
    m_depth.project(m_scan, m_projection);
    m_backend.run(BuildVisibilityImage{
        m_depth.image().keys, m_projection.width, m_projection.height, columns(fineDeg), columns(coarseDeg),
        image.resize(m_projection.pixels()), m_projection.columns.isFullTurn()});
}

SharedArray<std::uint8_t> MovingPointClassifier::classify(const PointCloud& scan, const Pose& pose,
                                                          const std::vector<Observer>& observers)
{
    m_scan.upload(scan);
    const PointArrays points = m_scan.points();
    Evidence* evidence = m_evidence.resize(blocksFor(scan.size) * blockPoints);
    m_backend.run(GatherEvidence{points, m_reachProjection, m_observers.assign(observers),
                                 int(observers.size()), float(m_thresholds.marginM), evidence});
    std::uint32_t* cells = m_ground.resize(std::int64_t(2) * GroundGrid::cells);
    const GroundGrid ground{cells, cells + GroundGrid::cells};
    m_backend.run(FindGround{points, ground});
    const std::uint32_t slots = slotsFor(scan.size);
    const Objects objects{
        {m_voxels.resize(slots), slots}, m_slotOfPoint.resize(scan.size), m_parents.resize(slots)};
    m_backend.run(FindObjects{points, ground, objects});
    std::swap(m_movers, m_earlierMovers);
    const SensorFrame earlierFrame = frameOf(pose.inverse() * std::exchange(m_earlierPose, pose), {});
    m_backend.run(Vote{points,
                       evidence,
                       ground,
                       objects,
                       float(m_thresholds.votePercent / 100),
                       {m_earlierMovers.data()},
                       earlierFrame,
                       {m_movers.resizeFilled(GroundGrid::cells, 0)},
                       m_votes.resizeFilled(slots, 0),
                       m_moving.resize(scan.size)});
    return m_moving.download();
}

} // namespace rangeloom
