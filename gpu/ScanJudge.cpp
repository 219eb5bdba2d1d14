#include "gpu/ScanJudge.h"

#include "gpu/Stage.h"
#include "gpu/VoxelFilter.h"

namespace rl {

ScanJudge::ScanJudge(Backend& backend, const SensorModel& model, const CleanThresholds& thresholds)
    : m_backend(backend), m_thresholds(thresholds), m_tables(backend), m_lens(m_tables.make(model, {}, {})),
      m_reachLens(m_lens), m_scan(backend), m_depth(backend), m_witnesses(backend), m_evidence(backend),
      m_ground(backend), m_voxels(backend), m_slotOfPoint(backend), m_parents(backend), m_votes(backend),
      m_moving(backend)
{
    m_reachLens.maxSquared = std::min(m_lens.maxSquared, float(thresholds.reachM * thresholds.reachM));
}

void ScanJudge::testify(const PointCloud& scan, DeviceArray<float>& ranges)
{
    constexpr double poseErrorDeg = 0.35;
    const int columnRadius =
        std::min(m_lens.width, std::max(1, int(std::lround(poseErrorDeg * m_lens.width / 360))));
    m_scan.upload(scan);
    if (m_lens.maxSquared < infinity)
        m_scan.measure();
    m_depth.project(m_scan, m_lens);
    m_backend.run(Testify{m_depth.image().keys, m_lens.width, m_lens.height, columnRadius,
                          ranges.resize(std::int64_t(2) * m_lens.pixels())});
}

Buffer<std::uint8_t> ScanJudge::judge(const PointCloud& scan, const std::vector<Witness>& witnesses)
{
    m_scan.upload(scan);
    m_scan.measure();
    const Points points = m_scan.points();
    Evidence* evidence = m_evidence.resize(blocksFor(scan.size) * blockPoints);
    m_backend.run(GatherEvidence{points, m_scan.blocks(), m_reachLens, m_witnesses.assign(witnesses),
                                 int(witnesses.size()), float(m_thresholds.marginM), evidence});
    std::uint32_t* cells = m_ground.resize(std::int64_t(2) * GroundGrid::cells);
    const GroundGrid ground{cells, cells + GroundGrid::cells};
    m_backend.run(FindGround{points, ground});
    const std::uint32_t slots = slotsFor(scan.size);
    m_backend.run(Decide{points,
                         evidence,
                         ground,
                         float(m_thresholds.votePercent / 100),
                         {m_voxels.resize(slots), slots},
                         m_slotOfPoint.resize(scan.size),
                         m_parents.resize(slots),
                         m_votes.resize(slots),
                         m_moving.resize(scan.size)});
    return m_moving.download();
}

} // namespace rl
