#include "gpu/ScanJudge.h"

#include "gpu/Stage.h"
#include "gpu/VoxelFilter.h"

namespace rl {

ScanJudge::ScanJudge(Backend& backend, const SensorModel& model, const CleanThresholds& thresholds)
    : m_backend(backend), m_thresholds(thresholds), m_tables(backend), m_lens(m_tables.make(model, {}, {})),
      m_reachLens(m_lens), m_scan(backend), m_depth(backend), m_witnesses(backend), m_evidence(backend),
      m_ground(backend), m_movers(backend), m_earlierMovers(backend), m_voxels(backend),
      m_slotOfPoint(backend), m_parents(backend), m_ballots(backend), m_moving(backend)
{
    m_reachLens.maxSquared = std::min(m_lens.maxSquared, float(thresholds.reachM * thresholds.reachM));
    m_movers.resizeFilled(GroundGrid::cells, 0);
}

void ScanJudge::testify(const PointCloud& scan, DeviceArray<Testimony>& image)
{
    constexpr double fineDeg = 0.35, coarseDeg = 0.9;
    const auto columns = [&](double degrees) {
        return std::max(1, int(std::lround(degrees * m_lens.width / 360)));
    };
    m_scan.upload(scan);
    if (m_lens.maxSquared < infinity)
        m_scan.measure();
    m_depth.project(m_scan, m_lens);
    m_backend.run(Testify{m_depth.image().keys, m_lens.width, m_lens.height, columns(fineDeg),
                          columns(coarseDeg), image.resize(m_lens.pixels())});
}

Buffer<std::uint8_t> ScanJudge::judge(const PointCloud& scan, const Pose& pose,
                                      const std::vector<Witness>& witnesses)
{
    m_scan.upload(scan);
    const Points points = m_scan.points();
    Evidence* evidence = m_evidence.resize(blocksFor(scan.size) * blockPoints);
    m_backend.run(GatherEvidence{points, m_reachLens, m_witnesses.assign(witnesses), int(witnesses.size()),
                                 float(m_thresholds.marginM), evidence});
    std::uint32_t* cells = m_ground.resize(std::int64_t(2) * GroundGrid::cells);
    const GroundGrid ground{cells, cells + GroundGrid::cells};
    m_backend.run(FindGround{points, ground});
    const std::uint32_t slots = slotsFor(scan.size);
    const Objects objects{
        {m_voxels.resize(slots), slots}, m_slotOfPoint.resize(scan.size), m_parents.resize(slots)};
    m_backend.run(FindObjects{points, ground, objects});
    std::swap(m_movers, m_earlierMovers);
    const SensorFrame earlierFrame = frameOf(pose.inverse() * std::exchange(m_earlierPose, pose), {});
    m_backend.run(Decide{points,
                         evidence,
                         ground,
                         objects,
                         float(m_thresholds.votePercent / 100),
                         {m_earlierMovers.data()},
                         earlierFrame,
                         {m_movers.resizeFilled(GroundGrid::cells, 0)},
                         m_ballots.resizeFilled(slots, 0),
                         m_moving.resize(scan.size)});
    return m_moving.download();
}

} // namespace rl
