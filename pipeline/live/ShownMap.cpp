// The map as the window shows it: with edited poses and marks, and without the current scan.
#include "pipeline/live/Corrections.h"
#include "pipeline/live/FrameRenderer.h"

namespace rangeloom {

void FrameRenderer::moveMap(const LiveRequest& request, const std::optional<LiveRequest>& before)
{
    if (!m_document->mapIsOfScans())
        return;
    const MergedMap& map = m_document->map;
    const bool mayHaveMoved =
        !before || request.edits.poses != before->edits.poses || request.scan != before->scan;
    std::vector<Pose> poses =
        mayHaveMoved ? editedPoses(*m_document->sequence, request.edits.poses) : m_mapPoses;
    poses[request.scan] = m_mapPoses[request.scan]; // it is not shown, so a drag need not move it
    if (poses != m_mapPoses) {
        const PointCloud moved = movedMap(map, m_document->sequence->poses, poses);
        m_indexing.reset();
        m_main.move(moved);
        forgetIndex();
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
    m_main.projector().leaveOut(points);
}

ShownCloud::Outdated FrameRenderer::showClouds(const LiveRequest& request)
{
    const Edits& edits = request.edits;
    const PointBits removed = m_removed({request.cleaned, edits.corrections}, [&] {
        return request.cleaned ? removedPoints(*request.cleaned, edits.corrections) : PointBits();
    });
    const std::pair hidden(edits.hidden.of(request.part()), request.hideRemoved ? removed : PointBits());
    const PointMarks marks{m_hidden(hidden, [&] { return hidden.first | hidden.second; }),
                           edits.selected.of(request.part()), removed};
    m_frame.selectedPoints = marks.selected.count();
    m_frame.removedPoints = removed.count();
    const ShownCloud::Outdated ofMain = m_main.show(request, marks, {});
    if (!m_document->comparesScans())
        return ofMain;

    const MergedMap& map = m_document->map;
    const auto ofScan = [&](const PointBits& points) {
        return m_document->mapIsOfScans()
                   ? points.slice(map.starts[request.scan], m_scan.cloud().size(), map.stride)
                   : PointBits();
    };
    const PointMarks scanMarks = m_scanMarks({request.scan, marks}, [&] {
        return PointMarks{ofScan(marks.hidden), ofScan(marks.selected), ofScan(marks.removed)};
    });
    const Pose toWorld = m_main.projector().plan().pose * m_scan.projector().plan().pose.inverse();
    LiveRequest likeMap = request; // which may lack the channel that was asked for
    likeMap.imageChannel = m_main.imageLegend().channel;
    return ofMain | m_scan.show(likeMap, scanMarks, toWorld);
}

void FrameRenderer::countPoints()
{
    CloudProjector& all = m_main.projector();
    Counts counts =
        m_frame.plan.model.layers > 1 ? all.counts() : all.totals().counts; // the texels are of one layer
    std::int64_t notShown = all.droppedPoints();
    if (m_leftOut.cloud().size() > 0) { // the scan's own points are no part of the map that is shown
        m_leftOut.setView(all.plan());
        m_leftOut.setFilter(all.filter().ofPart(m_document->map.pointsOf(m_frame.request.scan)));
        m_leftOut.accumulate();
        const Counts own = m_leftOut.counts();
        counts = {counts.kept, counts.hidden - own.kept - own.hidden, counts.outside - own.outside,
                  counts.invalid - own.invalid};
        notShown -= m_leftOut.droppedPoints();
    }
    counts.outside -= notShown;
    m_frame.counts = counts;
    m_frame.pointsNotShown = notShown;
}

} // namespace rangeloom
