// The sensor in the 3D view, with its field of view and the handles that move and turn it.
#pragma once

#include "rangeloom/SensorModel.h"
#include "ui/view/Camera.h"

#include <QPolygonF>

class QColor;
class QPainter;

namespace rangeloom {

class SensorGizmo {
public:
    enum Handle { AxisX, AxisY, AxisZ, Centre, Ring, None };

    SensorGizmo(const CameraView& view, const Pose& sensor);

    void draw(QPainter& painter, const SensorModel& model, Handle lit, const QColor& lines) const;
    Handle handleAt(const QPointF& at) const;

    // The pose after a drag that began with this gizmo. The ring turns the yaw, or with Shift the pitch
    // and with Ctrl the roll.
    Pose dragged(Handle handle, const QPointF& from, const QPointF& to, Qt::KeyboardModifiers keys) const;

private:
    QPointF place(const glm::dvec3& local) const; // in units of the gizmo's size
    QPolygonF arc(double radius, double elevationDeg, const SensorModel& view = {}) const;
    std::optional<glm::dvec3> onLevel(const QPointF& at) const;

    CameraView m_view;
    Pose m_sensor;
    double m_sizeM;
    bool m_visible;
};

} // namespace rangeloom
