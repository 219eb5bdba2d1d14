#include "ui/view/SensorGizmo.h"

#include "ui/Theme.h"

#include <QPainter>

#include <glm/glm.hpp>

namespace rangeloom {
namespace {

constexpr double sizePx = 46, grabPx = 9, ringRadius = 0.7, viewRadius = 1.5;
constexpr int segments = 48;

glm::dvec3 direction(double azimuthDeg, double elevationDeg)
{
    return toGlm(Pose::fromEuler({}, {0, -elevationDeg, azimuthDeg}).axes[0]);
}

} // namespace

SensorGizmo::SensorGizmo(const CameraView& view, const Pose& sensor)
    : m_view(view), m_sensor(sensor), m_sizeM(sizePx * view.depthOf(positionOf(sensor)) / view.focalPx()),
      m_visible(view.project(positionOf(sensor)) && view.focalPx() > 2 * viewRadius * sizePx)
{
}

QPointF SensorGizmo::place(const glm::dvec3& local) const
{
    return m_view.project(m_sensor * (local * m_sizeM)).value_or(QPointF());
}

QPolygonF SensorGizmo::arc(double radius, double elevationDeg, const SensorModel& view) const
{
    QPolygonF points;
    for (int i = 0; i <= segments; ++i)
        points << place(radius * direction(view.fovLeftDeg - view.spanDeg() * i / segments, elevationDeg));
    return points;
}

void SensorGizmo::draw(QPainter& painter, const SensorModel& model, Handle lit, const QColor& lines) const
{
    if (!m_visible)
        return;
    const QPointF centre = place({});
    painter.setPen(QPen(QColor(lines.red(), lines.green(), lines.blue(), 120), 1));
    painter.setBrush(QColor(lines.red(), lines.green(), lines.blue(), 34));
    for (const double edgeDeg : {model.fovUpDeg, model.fovDownDeg})
        painter.drawPolyline(arc(viewRadius, edgeDeg, model));
    const int wedges = model.isFullTurn() ? 4 : 2; // at each quarter, or at the two edges
    for (int k = 0; k < wedges; ++k) {
        const double azimuthDeg = model.fovLeftDeg - k * (model.isFullTurn() ? 90 : model.spanDeg());
        QPolygonF wedge{centre};
        for (int i = 0; i <= 12; ++i)
            wedge << place(viewRadius *
                           direction(azimuthDeg, glm::mix(model.fovDownDeg, model.fovUpDeg, i / 12.0)));
        painter.drawPolygon(wedge);
    }
    painter.setPen(QPen(lit == Ring ? Qt::white : theme::series[1], lit == Ring ? 3 : 2));
    painter.drawPolyline(arc(ringRadius, 0));
    constexpr std::array<QColor, 3> axisColours{{{0xff, 0x5a, 0x5a}, {0x5a, 0xe0, 0x6e}, {0x5a, 0xa8, 0xff}}};
    for (int axis = 0; axis < 3; ++axis) {
        const QColor colour = lit == axis ? Qt::white : axisColours[axis];
        const QPointF tip = place(glm::dmat3(1.0)[axis]);
        painter.setPen(QPen(colour, 2));
        painter.drawLine(centre, tip);
        painter.setPen(QPen(Qt::black, 1));
        painter.setBrush(colour);
        painter.drawEllipse(tip, 4.5, 4.5);
    }
    painter.setBrush(Qt::white);
    painter.drawEllipse(centre, lit == Centre ? 7 : 5, lit == Centre ? 7 : 5);
}

SensorGizmo::Handle SensorGizmo::handleAt(const QPointF& at) const
{
    const auto near = [&](const QPointF& point) { return m_visible && QLineF(point, at).length() < grabPx; };
    if (near(place({})))
        return Centre;
    for (int axis = 0; axis < 3; ++axis) {
        if (near(place(glm::dmat3(1.0)[axis])))
            return Handle(axis);
    }
    const QPolygonF ring = arc(ringRadius, 0);
    return std::any_of(ring.begin(), ring.end(), near) ? Ring : None;
}

std::optional<glm::dvec3> SensorGizmo::onLevel(const QPointF& at) const
{
    const glm::dvec3 ray = m_view.rayThrough(at);
    const double depth = (m_sensor.position.z - m_view.pose.position.z) / ray.z;
    if (!(depth > 0 && depth < 20 * m_view.depthOf(positionOf(m_sensor))))
        return std::nullopt;
    return positionOf(m_view.pose) + depth * ray;
}

Pose SensorGizmo::dragged(Handle handle, const QPointF& from, const QPointF& to,
                          Qt::KeyboardModifiers keys) const
{
    glm::dvec3 position = positionOf(m_sensor), anglesDeg = toGlm(m_sensor.rollPitchYawDeg());
    const auto start = onLevel(from), end = onLevel(to);
    constexpr double degreesPerPx = 0.25;
    if (handle <= AxisZ) {
        const QPointF along = place(glm::dmat3(1.0)[handle]) - place({});
        position += toGlm(m_sensor.axes[handle]) * m_sizeM * QPointF::dotProduct(to - from, along) /
                    std::max(25.0, QPointF::dotProduct(along, along));
    } else if (handle == Ring && (keys & (Qt::ShiftModifier | Qt::ControlModifier))) {
        anglesDeg[keys & Qt::ShiftModifier ? 1 : 0] += degreesPerPx * (to.y() - from.y());
    } else if (handle == Ring && start && end) {
        const glm::dvec3 a = *start - position, b = *end - position;
        anglesDeg.z += glm::degrees(std::atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y));
    } else if (handle == Ring) {
        anglesDeg.z += degreesPerPx * (to.x() - from.x());
    } else if (start && end) {
        position += *end - *start;
    }
    // Rounded as the panel shows it, so that those numbers give this very image on the command line.
    anglesDeg = glm::mod(anglesDeg + 180.0, 360.0) - 180.0;
    return Pose::fromEuler(glm::round(position * 1000.0) / 1000.0, glm::round(anglesDeg * 100.0) / 100.0);
}

} // namespace rangeloom
