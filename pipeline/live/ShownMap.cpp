// The map as the window shows it: with edited poses, and without the current scan or what a cleaning removed.
#include "core/Parallel.h"
#include "pipeline/live/FrameRenderer.h"

namespace rangeloom {
namespace {

PointCloud without(const PointCloud& cloud, const SharedArray<std::uint8_t>& removed)
{
    PointCloud result = cloud;
    result.axes = PointCloud::withSize(cloud.size).axes;
    parallelChunks(cloud.size, 1 << 18, [&](std::int64_t begin, std::int64_t end) {
        for (int axis = 0; axis < 3; ++axis) {
            for (std::int64_t i = begin; i < end; ++i)
                result.axes[axis][i] = removed[i] ? notANumber : cloud.axes[axis][i];
        }
    });
    return result;
}

} // namespace

void FrameRenderer::loadMap(const LiveRequest& request, const std::optional<LiveRequest>& before)
{
    const MergedMap& map = m_document->map;
    const bool cleaningChanged = !before || request.cleaned != before->cleaned;
    if (request.cleaned && cleaningChanged)
        m_removed.share(request.cleaned->removed);
    if (!m_document->mapIsOfScans())
        return;
    const bool mayHaveMoved =
        !before || request.poseEdits != before->poseEdits || request.scan != before->scan;
    std::vector<Pose> poses =
        mayHaveMoved ? editedPoses(*m_document->sequence, request.poseEdits) : m_mapPoses;
    poses[request.scan] = m_mapPoses[request.scan]; // it is not shown, so a drag need not move it
    if (const bool hide = request.cleaned && request.hideRemoved;
        hide != m_hidesRemoved || (hide && cleaningChanged) || poses != m_mapPoses) {
        const PointCloud moved = movedMap(map, m_document->sequence->poses, poses);
        m_indexing.reset();
        m_main.load(hide ? without(moved, request.cleaned->removed) : moved);
        forgetIndex();
        m_hidesRemoved = hide;
        m_mapPoses = poses;
        m_pointsChanged = true;
    }
    if (m_pointsChanged || request.scan != before.value_or(request).scan)
        leaveOut(map.pointsOf(request.scan));
}

void FrameRenderer::leaveOut(PointRange points)
{
    const PointCloud& map = m_main.cloud().host();
    PointCloud own = PointCloud::withSize(points.count);
    own.origin = map.origin;
    for (int axis = 0; axis < 3; ++axis)
        std::copy_n(map.axes[axis].data() + points.first, points.count, own.axes[axis].data());
    m_leftOut.load(own);
    m_main.leaveOut(points);
}

// The scan's own points are no part of the map that is shown.
Counts FrameRenderer::withoutLeftOut(Counts counts)
{
    if (m_leftOut.cloud().size() == 0)
        return counts;
    m_leftOut.setView(m_main.plan());
    m_leftOut.accumulate();
    const Counts own = m_leftOut.counts();
    return {counts.kept, counts.hidden - own.kept - own.hidden, counts.outside - own.outside,
            counts.invalid - own.invalid};
}

HostImage FrameRenderer::image(const ImageParts& parts)
{
    if (!m_document->mapIsOfScans())
        return m_main.image(parts);
    CloudProjector whole(*m_backend);
    const MergedMap& map = m_document->map;
    const ScanSource& scans = *m_document->sequence;
    const PointCloud moved = movedMap(map, scans.poses, editedPoses(scans, m_frame.request.poseEdits));
    whole.load(m_hidesRemoved ? without(moved, m_frame.request.cleaned->removed) : moved);
    whole.setView(m_main.plan());
    return whole.image(parts);
}

} // namespace rangeloom
