#include "pipeline/live/ShownCloud.h"

namespace rangeloom {

ShownCloud::ShownCloud(Backend& backend, const Classes* classes)
    : m_classes(classes), m_projector(backend), m_view(backend), m_viewFiltered(backend),
      m_viewColours(backend, classes), m_imageColours(backend, classes), m_selected(backend),
      m_removed(backend)
{
}

void ShownCloud::load(const PointCloud& cloud)
{
    forgetPoints();
    m_projector.load(cloud);
}

void ShownCloud::load(const SceneSpec& scene, const Progress& progress)
{
    forgetPoints();
    m_projector.load(scene, progress);
}

void ShownCloud::move(const PointCloud& moved)
{
    m_viewFiltered.forget();
    m_projector.load(moved);
}

void ShownCloud::forgetPoints()
{
    m_viewFiltered.forget();
    m_viewColours.forget();
    m_imageColours.forget();
    m_ofHiddenClasses = {};
}

ShownCloud::Outdated ShownCloud::Outdated::operator|(const Outdated& other) const
{
    return {imagePoints || other.imagePoints, viewPoints || other.viewPoints,
            imageColours || other.imageColours, viewColours || other.viewColours};
}

ShownCloud::Outdated ShownCloud::show(const LiveRequest& request, const PointMarks& marks,
                                      const Pose& toWorld)
{
    for (const PointBits& points : {marks.hidden, marks.selected, marks.removed}) {
        if (!points.empty() && points.words().size() != PointBits::wordsFor(cloud().size()))
            fail("a scan has changed since points of it were chosen; open it again");
    }
    const Edits& edits = request.edits;
    const PointBits ofClasses = m_ofHiddenClasses({edits.hiddenClasses, request.viewChannel}, [&] {
        return m_classes ? pointsOfClasses(*m_classes, cloud().host().fields, request.viewChannel,
                                           edits.hiddenClasses)
                         : PointBits();
    });
    const PointFilter unclipped{
        m_allHidden({marks.hidden, ofClasses}, [&] { return marks.hidden | ofClasses; })};
    const PointFilter ofView = edits.clip ? PointFilter{unclipped.hidden, edits.clip, toWorld} : unclipped;
    const PointFilter ofImage = edits.clipsImage ? ofView : unclipped;

    Outdated outdated;
    outdated.imagePoints = ofImage != m_projector.filter();
    outdated.viewPoints = outdated.imagePoints || ofView != m_viewFilter; // it may share the image's points
    m_projector.setFilter(ofImage);
    m_viewFilter = ofView;
    m_toWorld = toWorld;

    if (marks.selected != m_marks.selected && !marks.selected.empty())
        m_selected.share(marks.selected.words());
    if (marks.removed != m_marks.removed && !marks.removed.empty())
        m_removed.share(marks.removed.words());
    const bool marksChanged = std::exchange(m_marks, marks) != marks;
    const bool viewChannelChanged = m_viewColours.choose(cloud(), request.viewChannel, request.examinedClass);
    outdated.viewColours = viewChannelChanged || marksChanged;
    outdated.imageColours =
        m_imageColours.choose(cloud(), request.imageChannel, request.examinedClass) || marksChanged;
    m_viewScaleIsFitted &= !viewChannelChanged && !outdated.viewPoints;
    return outdated;
}

const BoundedCloud& ShownCloud::viewPoints()
{
    if (m_viewFilter != m_projector.filter())
        return m_viewFiltered.of(cloud().device(), m_viewFilter);
    m_viewFiltered.forget();
    return m_projector.passingPoints();
}

void ShownCloud::projectView(const Viewport& port)
{
    const Pose camera = m_toWorld == Pose() ? port.camera : m_toWorld.inverse() * port.camera;
    m_view.project(viewPoints(),
                   pinholeProjection(camera, cloud().origin(), port.width, port.height, port.focalPx));
}

void ShownCloud::fitViewScale()
{
    if (!std::exchange(m_viewScaleIsFitted, true))
        m_viewColours.fitScaleToPoints(viewPoints().points(), m_projector.depth().heldImage());
}

void ShownCloud::fitImageScale(int layer)
{
    m_imageColours.fitScaleToImage(m_projector.depth().heldImage(layer), m_projector.totals().values);
}

ColourSource ShownCloud::withMarks(ColourSource source, const HeldPoints& points, int layer)
{
    source.sensor = m_projector.depth().heldImage(layer);
    source.points = points;
    source.selected = {m_marks.selected.empty() ? nullptr : m_selected.data()};
    source.removed = {m_marks.removed.empty() ? nullptr : m_removed.data()};
    return source;
}

ColourSource ShownCloud::imageSource(int layer)
{
    return withMarks(m_imageColours.source(), m_projector.depth().heldImage().points, layer);
}

ColourSource ShownCloud::viewSource()
{
    return withMarks(m_viewColours.source(), m_view.heldImage().points, 0);
}

} // namespace rangeloom
