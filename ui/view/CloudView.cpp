#include "ui/view/CloudView.h"

#include "ui/Startup.h"
#include "ui/Text.h"
#include "ui/Theme.h"

#include <QMouseEvent>
#include <QOpenGLShaderProgram>
#include <QPainter>

namespace rangeloom {
namespace {

constexpr size_t fieldsOnHover = 4, fieldsOnPin = 24; // a copy has all

} // namespace

CloudView::CloudView() : PictureWidget("cloud.frag")
{
    setMinimumSize(240, 120);
    connect(this, &PictureWidget::scaleChanged, this, &CloudView::publish);
    if (!glRenderer().contains("pipe")) { // smooth lines, unless the CPU would have to draw every sample
        QSurfaceFormat smooth = format();
        smooth.setSamples(4);
        setFormat(smooth);
    }
}

void CloudView::showDocument(const Frame& frame)
{
    const auto sceneOf = [](const Frame& of) {
        return of.request.document->scene ? std::optional(of.request.document->scene->scene) : std::nullopt;
    };
    const bool sameScene = m_frame && sceneOf(frame) && sceneOf(frame) == sceneOf(*m_frame);
    m_frame = frame;
    showPick({});
    if (!sameScene)
        lookAtSensor();
}

void CloudView::showFrame(const Frame& frame)
{
    const bool changed =
        !m_frame || frame.viewIsNew || frame.imageIsNew || frame.request.edits != m_frame->request.edits;
    m_frame = frame;
    if (changed)
        showPicture(frame.view);
}

void CloudView::showPick(const std::optional<Pick>& pick, const QString& otherwise)
{
    const QString readout = pick ? qt(pick->text(fieldsOnHover)) : otherwise;
    m_pick = pick;
    if (std::exchange(m_readout, readout) != readout)
        update();
}

void CloudView::showPin(const std::optional<Pick>& pick, Pin kind)
{
    m_pin = pick;
    m_pinKind = kind;
    update();
}

void CloudView::setShowsClipBox(bool on)
{
    m_showsClipBox = on;
    update();
}

void CloudView::setColouring(const Colouring& colouring)
{
    if (std::exchange(m_colouring, colouring) != colouring)
        update();
}

void CloudView::setLighting(bool on)
{
    m_lighting = on;
    update();
}

void CloudView::fit()
{
    if (m_frame)
        m_camera.fit(m_frame->shownBounds, size());
    publish();
}

void CloudView::lookDown()
{
    m_camera.pitchDeg = m_camera.yawDeg = 90; // x to the right, y up
    publish();
}

void CloudView::lookAtSensor()
{
    if (m_frame)
        m_camera = Camera::usual(*m_frame, size());
    publish();
}

void CloudView::setCamera(const Camera& camera)
{
    m_camera = camera;
    publish();
}

Viewport CloudView::shiftCamera(const glm::dvec3& shift)
{
    m_camera.target += shift;
    return viewport();
}

Viewport CloudView::viewport() const
{
    const double ratio = devicePixelRatioF();
    const CameraView view = m_camera.view(size());
    return {view.pose, int(std::lround(width() * ratio)), int(std::lround(height() * ratio)),
            view.focalPx() * ratio};
}

void CloudView::publish()
{
    if (m_frame)
        emit viewportChanged(viewport());
}

CameraView CloudView::shownView() const
{
    return {m_frame->request.viewport.camera, size()};
}

std::optional<QPointF> CloudView::placeOf(const glm::dvec3& point) const
{
    return m_frame ? shownView().project(point) : std::nullopt;
}

PickRequest CloudView::placeAt(const QPointF& at) const
{
    return {{}, int(at.y() * picture().height / height()), int(at.x() * picture().width / width())};
}

Outline CloudView::outlineOf(const QPolygonF& corners) const
{
    Outline outline;
    for (const QPointF& corner : corners)
        outline.corners.emplace_back(corner.x() / width(), corner.y() / height());
    return outline;
}

void CloudView::drawPictures(QOpenGLShaderProgram& program)
{
    program.setUniformValue("lightingPx", m_lighting ? lightingPxFor(m_frame->request.pointPx) : 0);
    drawArea(rect(), shadingOf(*m_frame, m_frame->viewLegend, m_colouring));
}

void CloudView::drawOverlay(QPainter& painter)
{
    const Edits& edits = m_frame->request.edits;
    if (m_showsClipBox && edits.clip)
        drawClipBox(painter, shownView(), *edits.clip, m_frame->bounds);
    drawTrajectory(painter, shownView(), m_frame->request);
    SensorGizmo(shownView(), m_frame->plan.pose).draw(painter, m_frame->plan.model, m_handle, Qt::white);
    drawMeasurements(
        painter, edits.measurements, [this](const glm::dvec3& point) { return placeOf(point); }, rect(),
        Ink::onDark());
    drawLegend(painter);
    if (m_pin)
        drawPin(painter, *m_pin);
    if (const auto at = m_pick ? placeOf(m_pick->point) : std::nullopt)
        drawMarker(painter, *at);
    if (!m_readout.isEmpty())
        drawCard(painter, rect(), Qt::AlignLeft | Qt::AlignBottom, m_readout, Ink::onDark());
}

void CloudView::drawPin(QPainter& painter, const Pick& pin)
{
    if (const auto at = placeOf(pin.point))
        drawMarker(painter, *at, theme::accent);
    if (m_pinKind == Pin::ShowsReadout)
        drawCard(painter, rect(), Qt::AlignLeft | Qt::AlignTop,
                 tr("Pinned. Ctrl+C copies it, and Esc lets go.\n") + qt(pin.text(fieldsOnPin)),
                 Ink::onDark());
    else if (m_pick && m_pick->point != pin.point)
        drawMeasurements(
            painter, {{pin.point, m_pick->point}}, [this](const glm::dvec3& point) { return placeOf(point); },
            rect(), Ink::onDark());
}

void CloudView::drawLegend(QPainter& painter)
{
    constexpr int marginPx = 6, barPx = 130;
    const Legend& legend = m_frame->viewLegend;
    const LegendCard card(legend, m_colouring, keyOf(*m_frame, legend), fontMetrics(),
                          height() - 2 * marginPx, barPx);
    if (card.size().isEmpty())
        return;
    const std::pair wanted(card, devicePixelRatioF());
    if (std::exchange(m_legendOf, wanted) != wanted) { // drawn once, as text is slow to draw with OpenGL
        m_legend = QPixmap(card.size() * devicePixelRatioF());
        m_legend.setDevicePixelRatio(devicePixelRatioF());
        m_legend.fill(Qt::transparent);
        QPainter onCard(&m_legend);
        card.draw(onCard, {}, Ink::onDark());
    }
    painter.drawPixmap(width() - card.size().width() - marginPx, marginPx, m_legend);
}

void CloudView::resizeGL(int, int)
{
    publish();
}

void CloudView::mousePressEvent(QMouseEvent* event)
{
    m_pressedAt = m_mouseAt = event->position();
    if (!m_frame || event->button() != Qt::LeftButton)
        return;
    const SensorGizmo gizmo(shownView(), m_frame->plan.pose);
    m_handle = gizmo.handleAt(m_pressedAt);
    if (m_handle != SensorGizmo::None)
        m_dragged = gizmo;
}

void CloudView::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF at = event->position(), drag = at - std::exchange(m_mouseAt, at);
    if (!m_frame)
        return;
    if (event->buttons() == Qt::NoButton) {
        const SensorGizmo::Handle handle = SensorGizmo(shownView(), m_frame->plan.pose).handleAt(at);
        if (std::exchange(m_handle, handle) != handle)
            update();
        setCursor(handle == SensorGizmo::None ? Qt::CrossCursor : Qt::OpenHandCursor);
        emit hovered(placeAt(at));
        return;
    }
    emit hovered(std::nullopt);
    if (m_dragged) {
        emit sensorDragged(m_dragged->dragged(m_handle, m_pressedAt, at, event->modifiers()));
        return;
    }
    if (event->buttons() == m_orbitButton && !(event->modifiers() & Qt::ShiftModifier))
        m_camera.orbit(drag);
    else
        m_camera.pan(drag, size());
    publish();
}

void CloudView::mouseReleaseEvent(QMouseEvent*)
{
    m_dragged.reset();
}

void CloudView::mouseDoubleClickEvent(QMouseEvent*)
{
    if (m_pick)
        emit viewportChanged(shiftCamera(m_pick->point - m_camera.target));
}

void CloudView::wheelEvent(QWheelEvent* event)
{
    // Toward the point under the cursor, or where there is none, toward the cursor at the target's depth.
    const CameraView view = m_camera.view(size());
    const double depthM =
        m_pick && view.depthOf(m_pick->point) > 0 ? view.depthOf(m_pick->point) : m_camera.distanceM;
    m_camera.zoom(std::pow(0.85, event->angleDelta().y() / 120.0),
                  positionOf(view.pose) + depthM * view.rayThrough(event->position()));
    publish();
}

void CloudView::leaveEvent(QEvent*)
{
    if (!m_dragged && std::exchange(m_handle, SensorGizmo::None) != SensorGizmo::None)
        update();
}

} // namespace rangeloom
