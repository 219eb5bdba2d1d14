#include "gpu/cleaning/MovingPointClassifier.h"

#include "gpu/cleaning/EvidenceStage.h"
#include "gpu/cleaning/VisibilityStage.h"

namespace rangeloom {
namespace {

RayGeometry raysOf(const SensorModel& model, double reachM)
{
    constexpr double roomBeyondReach = 1.5; // for the margin; farther returns are all alike
    constexpr double leastRoomM = 15;
    double originZ = 0;
    for (const Beam& beam : model.beams)
        originZ += beam.offsetM / double(model.beams.size());
    constexpr double raysPerEvenColumn = 4; // about two fall in each pixel, and the rows beside it count too
    const double columnRad = 2 * pi / model.columnsPerTurn();
    return {float(VisibilityPixel::none / std::max(roomBeyondReach * reachM, reachM + leastRoomM)),
            float(originZ), float(columnRad),
            float(model.beams.empty() ? columnRad / raysPerEvenColumn : columnRad)};
}

} // namespace

MovingPointClassifier::MovingPointClassifier(Backend& backend, const SensorModel& model,
                                             const CleanThresholds& thresholds)
    : m_backend(backend), m_voteShare(float(thresholds.votePercent / 100)), m_tables(backend),
      m_projection(m_tables.make(model, {}, {})), m_reachProjection(m_projection),
      m_rays(raysOf(model, thresholds.reachM))
{
    m_reachProjection.maxSquared =
        std::min(m_projection.maxSquared, float(thresholds.reachM * thresholds.reachM));
}

DepthImage MovingPointClassifier::project(const PointCloud& scan)
{
    m_scan.upload(scan);
    m_depth.project(m_scan, m_projection);
    return m_depth.image();
}

void MovingPointClassifier::buildVisibilityImage(const PointCloud& scan, const Tolerance& tolerance,
                                                 DeviceArray<VisibilityPixel>& image)
{
    BuildVisibilityImage stage{project(scan), m_rays, tolerance};
    stage.padded = m_paddedRanges.resize(std::int64_t(stage.paddedWidth()) * m_projection.height);
    stage.ofRow = m_rowRanges.resize(std::int64_t(2) * m_projection.pixels());
    stage.wideOfRow = stage.ofRow + m_projection.pixels();
    stage.image = image.resize(m_projection.pixels());
    m_backend.run(stage);
}

LevelScan MovingPointClassifier::level(const ScanSetting& setting)
{
    const std::int64_t count = m_scan.points().count;
    const SensorFrame frame = frameOf(setting.level, {});
    const auto enlargement = float(1 / setting.scale);
    float* memory = m_level.resize(4 * count);
    const LevelScan scan{float(setting.scale),
                         {memory, memory + count, memory + 2 * count, count},
                         memory + 3 * count,
                         m_cellsUnderThings.resize(GroundGrid::cells)};
    std::uint32_t* cells = m_ground.resize(std::int64_t(2) * GroundGrid::cells);
    m_backend.run(
        FindGround{m_scan.points(),
                   {{}, frame.forward * enlargement, frame.left * enlargement, frame.up * enlargement},
                   {cells, cells + GroundGrid::cells},
                   scan});
    return scan;
}

ScanObjects MovingPointClassifier::classify(const PointCloud& scan, const ScanSetting& setting,
                                            const std::vector<Observer>& observers,
                                            const std::function<void()>& meanwhile)
{
    constexpr double grazeM = 0.03; // in a street: less than half of a rail or a barrier's arm
    const DepthImage image = project(scan);
    const LevelScan levelled = level(setting);
    const std::uint32_t slots = slotsFor(scan.size);
    const ProbeVoxels voxels{{m_voxels.resizeFilled(slots, 0xFF), slots},
                             m_claims.resizeFilled(slots, 0),
                             m_slotOfPoint.resize(scan.size)};
    m_backend.run(
        ChooseProbes{image, levelled, voxels, m_pointOfProbe.resize(scan.size), m_count.resizeFilled(1, 0)});
    const std::int64_t count = m_count.download()[0];
    const ShapeProbes shaped{
        image, levelled, voxels, setting.tolerance, {m_pointOfProbe.data(), m_shapes.resize(count), count}};
    m_backend.run(shaped);
    m_backend.run(GatherEvidence{shaped.probes, m_reachProjection, m_rays, m_observers.assign(observers),
                                 int(observers.size()), setting.tolerance, float(grazeM * setting.scale),
                                 m_evidence.resize(count)});
    findObjects(shaped);
    meanwhile();
    const SharedArray<ScanObject> objects(m_count.download()[0]);
    m_backend.download(objects.data(), m_objects.data(), objects.bytes());
    return {objects, m_objectOfPoint.download()};
}

void MovingPointClassifier::findObjects(const ShapeProbes& shaped)
{
    const std::int64_t count = shaped.probes.count;
    int* parents = m_parents.resize(2 * count);
    ScanObject* tallies = m_tallies.resizeFilled(2 * count, 0);
    m_backend.run(FindObjects{shaped.scan,
                              shaped.level,
                              shaped.voxels,
                              shaped.probes,
                              m_evidence.data(),
                              m_voteShare,
                              m_roles.resize(count),
                              {parents, tallies},
                              {parents + count, tallies + count},
                              m_objectOfProbe.resize(count),
                              m_objects.resize(2 * count),
                              m_count.resizeFilled(1, 0),
                              m_objectOfPoint.resize(shaped.level.points.count)});
}

SharedArray<Evidence> MovingPointClassifier::evidence(std::int64_t stride) const
{
    const SharedArray<int> slotOfPoint = m_slotOfPoint.download();
    const SharedArray<std::uint32_t> claims = m_claims.download();
    const SharedArray<Evidence> ofProbes = m_evidence.download();
    const ProbeVoxels voxels{{}, claims.data(), slotOfPoint.data()};
    SharedArray<Evidence> kept((slotOfPoint.size() + stride - 1) / stride);
    for (std::int64_t i = 0; i < kept.size(); ++i) {
        const int probe = voxels.probeOfPoint(i * stride);
        kept[i] = probe < 0 ? Evidence{} : ofProbes[probe];
    }
    return kept;
}

} // namespace rangeloom
