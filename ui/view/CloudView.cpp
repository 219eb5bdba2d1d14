#include "ui/view/CloudView.h"

#include "ui/Startup.h"
#include "ui/Text.h"
#include "ui/Theme.h"
#include "ui/view/Scales.h"

#include <QMouseEvent>
#include <QOpenGLShaderProgram>
#include <QPainter>

namespace rangeloom {
namespace {

void drawStatusKey(QPainter& painter, const QRect& area)
{
    QRect line(area.x() + 2, area.y(), area.width(), area.height() / 3);
    for (const auto& [name, colour] : {std::pair("kept", keptColour), std::pair("hidden", hiddenColour),
                                       std::pair("outside", outsideColour)}) {
        painter.setPen(QColor(colour));
        painter.drawText(line, QString("■ ") + name);
        line.translate(0, line.height());
    }
}

QString describe(const Pick& pick)
{
    constexpr std::array statusNames{"kept", "hidden", "outside", "invalid"};
    return qtFormat("point {}, {}{}\nx {:.3f}   y {:.3f}   z {:.3f} m\nrange {:.3f} m   azimuth {:.2f}°   "
                    "elevation {:.2f}°{}{}",
                    countText(pick.index), statusNames[size_t(pick.status)],
                    pick.row < 0 ? "" : fmt::format(", at row {} column {}", pick.row, pick.column),
                    pick.point.x, pick.point.y, pick.point.z, pick.rangeM, pick.azimuthDeg, pick.elevationDeg,
                    pick.details.empty() ? "" : "\n", pick.details);
}

} // namespace

CloudView::CloudView() : PictureWidget("cloud.frag")
{
    setMinimumSize(240, 120);
    setFocusPolicy(Qt::ClickFocus);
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
    m_pick.reset();
    if (!sameScene)
        lookAtSensor();
}

void CloudView::showFrame(const Frame& frame)
{
    const bool changed = !m_frame || frame.viewIsNew || frame.imageIsNew;
    m_frame = frame;
    if (changed)
        showPicture(frame.view);
}

void CloudView::showPick(const std::optional<Pick>& pick)
{
    if (pick || m_pick)
        update();
    m_pick = pick;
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
        m_camera.fit(m_frame->bounds, size());
    publish();
}

void CloudView::lookDown()
{
    m_camera.pitchDeg = m_camera.yawDeg = 90; // x to the right, y up
    publish();
}

void CloudView::lookAtSensor()
{
    if (!m_frame)
        return;
    const Box& box = m_frame->bounds;
    const glm::dvec3 sensor = positionOf(m_frame->plan.pose), span = box.high - box.low;
    m_camera = {};
    m_camera.fit(box, size());
    // A scan or a map is far wider than tall, and is best seen from close behind its sensor.
    const bool among =
        sensor.x > box.low.x && sensor.x < box.high.x && sensor.y > box.low.y && sensor.y < box.high.y;
    if (among && std::max(span.x, span.y) > 3 * span.z)
        m_camera = {sensor + glm::dvec3(std::min(6.0, 0.03 * span.x), 0, 0), 14, 27,
                    std::min(46.0, 0.25 * m_camera.distanceM)};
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

void CloudView::drawPictures(QOpenGLShaderProgram& program)
{
    program.setUniformValue("lightingPx", m_lighting ? std::max(1, (m_frame->request.pointPx + 1) / 2) : 0);
    drawArea(rect(), m_colouring, m_frame->viewLegend.bias);
}

void CloudView::drawOverlay(QPainter& painter)
{
    if (const auto& sequence = m_frame->request.document->sequence)
        drawTrajectory(painter, sequence->poses);
    SensorGizmo(shownView(), m_frame->plan.pose).draw(painter, m_frame->plan.model, m_handle);
    drawLegend(painter);
    if (m_pick) {
        if (const auto at = placeOf(m_pick->point))
            drawMarker(painter, *at);
        drawCard(painter, rect(), Qt::AlignLeft | Qt::AlignBottom, describe(*m_pick));
    }
}

void CloudView::drawTrajectory(QPainter& painter, const std::vector<Pose>& poses)
{
    const size_t step = poses.size() / 2000 + 1;
    QVector<QLineF> lines;
    for (size_t i = step; i < poses.size(); i += step) {
        const auto from = placeOf(positionOf(poses[i - step])), to = placeOf(positionOf(poses[i]));
        if (from && to)
            lines << QLineF(*from, *to);
    }
    painter.setPen(QPen(theme::series[1], 2));
    painter.drawLines(lines);
}

void CloudView::drawLegend(QPainter& painter)
{
    const Legend& legend = m_frame->viewLegend;
    const bool showsStatus = legend.channel == statusChannel;
    if (legend.ownColours && !showsStatus)
        return;
    const QSize size(colourBarWidth + 8,
                     8 + (showsStatus ? 3 * fontMetrics().height() : std::min(130, height() - 20)));
    const std::tuple wanted(legend.channel, m_colouring, size * devicePixelRatioF());
    if (std::exchange(m_legendOf, wanted) != wanted) { // drawn once, as text is slow to draw with OpenGL
        m_legend = QPixmap(std::get<QSize>(wanted));
        m_legend.setDevicePixelRatio(devicePixelRatioF());
        m_legend.fill(Qt::transparent);
        QPainter card(&m_legend);
        card.setPen(Qt::NoPen);
        card.setBrush(theme::card);
        card.drawRoundedRect(QRect({}, size), 3, 3);
        const QRect area = QRect({}, size).adjusted(4, 4, -4, -4);
        showsStatus ? drawStatusKey(card, area)
                    : drawColourBar(card, area, m_colouring, channelTitle(legend.channel));
    }
    painter.drawPixmap(width() - size.width() - 6, 6, m_legend);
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
        emit hovered(PickRequest{
            {}, int(at.y() * picture().height / height()), int(at.x() * picture().width / width())});
        return;
    }
    emit hovered(std::nullopt);
    if (m_dragged) {
        emit sensorDragged(m_dragged->dragged(m_handle, m_pressedAt, at, event->modifiers()));
        return;
    }
    if (event->buttons() == Qt::LeftButton && !(event->modifiers() & Qt::ShiftModifier))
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
    emit hovered(std::nullopt);
}

} // namespace rangeloom
