// The 3D view: its camera, the mouse, and what is drawn over the points.
#pragma once

#include "ui/view/PictureWidget.h"
#include "ui/view/SensorGizmo.h"

namespace rangeloom {

class CloudView : public PictureWidget {
    Q_OBJECT
public:
    CloudView();

    void showDocument(const Frame& frame); // points the camera at it
    void showFrame(const Frame& frame);
    void showPick(const std::optional<Pick>& pick);
    void setColouring(const Colouring& colouring);
    void setLighting(bool on);

    void fit();
    void lookDown();
    void lookAtSensor();
    const Camera& camera() const { return m_camera; }
    void setCamera(const Camera& camera);
    Viewport shiftCamera(const glm::dvec3& shift); // without signalling it

    const std::optional<Pick>& pick() const { return m_pick; }
    std::optional<QPointF> placeOf(const glm::dvec3& point) const;

signals:
    void viewportChanged(const rangeloom::Viewport& viewport);
    void sensorDragged(const rangeloom::Pose& pose);
    void hovered(const std::optional<rangeloom::PickRequest>& place);

private:
    void drawPictures(QOpenGLShaderProgram& program) override;
    void drawOverlay(QPainter& painter) override;
    void drawTrajectory(QPainter& painter, const std::vector<Pose>& poses);
    void drawLegend(QPainter& painter);
    void resizeGL(int, int) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

    CameraView shownView() const; // that of the frame, which may lag the camera
    Viewport viewport() const;
    void publish();

    Camera m_camera;
    std::optional<Frame> m_frame;
    std::optional<Pick> m_pick;
    Colouring m_colouring;
    QPixmap m_legend;
    std::tuple<std::string, Colouring, QSize> m_legendOf;
    bool m_lighting = true;
    QPointF m_pressedAt, m_mouseAt;
    SensorGizmo::Handle m_handle = SensorGizmo::None;
    std::optional<SensorGizmo> m_dragged;
};

} // namespace rangeloom
