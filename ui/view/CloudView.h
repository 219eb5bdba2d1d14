// The 3D view: its camera, the mouse, and what is drawn over the points.
#pragma once

#include "ui/view/Overlays.h"
#include "ui/view/PictureWidget.h"
#include "ui/view/SensorGizmo.h"

namespace rangeloom {

class CloudView : public PictureWidget {
    Q_OBJECT
public:
    CloudView();

    void showDocument(const Frame& frame); // points the camera at it
    void showFrame(const Frame& frame);
    // Of what the cursor points at. Where that is no point, `otherwise` may say so.
    void showPick(const std::optional<Pick>& pick, const QString& otherwise = {});
    enum class Pin { ShowsReadout, StartsLine };
    void showPin(const std::optional<Pick>& pick, Pin kind);
    void setColouring(const Colouring& colouring);
    void setLighting(bool on);
    bool hasLighting() const { return m_lighting; }
    void setShowsClipBox(bool on);
    void setOrbitButton(Qt::MouseButton button) { m_orbitButton = button; } // the others pan

    void fit();
    void lookDown();
    void lookAtSensor();
    const Camera& camera() const { return m_camera; }
    void setCamera(const Camera& camera);
    Viewport shiftCamera(const glm::dvec3& shift); // without signalling it

    const std::optional<Pick>& pick() const { return m_pick; }
    const QString& readout() const { return m_readout; }
    PickRequest placeAt(const QPointF& at) const override;
    Outline outlineOf(const QPolygonF& corners) const override;
    std::optional<QPointF> placeOf(const glm::dvec3& point) const;

signals:
    void viewportChanged(const rangeloom::Viewport& viewport);
    void sensorDragged(const rangeloom::Pose& pose);

private:
    void drawPictures(QOpenGLShaderProgram& program) override;
    void drawOverlay(QPainter& painter) override;
    void drawPin(QPainter& painter, const Pick& pin);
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
    std::optional<Pick> m_pick, m_pin;
    Pin m_pinKind = Pin::ShowsReadout;
    QString m_readout;
    Colouring m_colouring;
    QPixmap m_legend;
    std::optional<std::pair<LegendCard, double>> m_legendOf; // and the scale of the screen
    bool m_lighting = true, m_showsClipBox = false;
    Qt::MouseButton m_orbitButton = Qt::LeftButton;
    QPointF m_pressedAt, m_mouseAt;
    SensorGizmo::Handle m_handle = SensorGizmo::None;
    std::optional<SensorGizmo> m_dragged;
};

} // namespace rangeloom
