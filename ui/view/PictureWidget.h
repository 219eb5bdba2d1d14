// Draws texels from the worker's OpenGL buffers through a fragment shader, and times the drawing.
#pragma once

#include "pipeline/live/Outline.h"
#include "pipeline/live/Shading.h"
#include "ui/frame/Frame.h"

#include <QOpenGLExtraFunctions>
#include <QOpenGLWidget>
#include <QPolygonF>
#include <QTimer>

class QOpenGLShaderProgram;

namespace rangeloom {

class PictureWidget : public QOpenGLWidget, protected QOpenGLExtraFunctions {
    Q_OBJECT
public:
    explicit PictureWidget(QString shader);
    ~PictureWidget() override;

    // From places in the widget to those of its pictures.
    virtual PickRequest placeAt(const QPointF& at) const = 0;
    virtual Outline outlineOf(const QPolygonF& corners) const = 0;

    void showOutline(const QPolygonF& corners); // while it is being drawn

signals:
    void hovered(const std::optional<rangeloom::PickRequest>& place);
    void scaleChanged(); // it has come onto a screen with other device pixels
    void drawTimed(double ms);
    void failed(const QString& message);

protected:
    virtual void drawPictures(QOpenGLShaderProgram& program) = 0;
    virtual void drawOverlay(QPainter& painter) = 0;
    virtual bool hasOverlay() const { return true; } // starting a painter is not free

    void showPicture(const Picture& picture);
    const Picture& picture() const { return m_picture; }

    // For drawPictures(): fills an area of the widget.
    void drawArea(const QRect& area, const Shading& shading);

    bool event(QEvent* event) override;

private:
    struct Resources;

    void initializeGL() override;
    void paintGL() override;
    void followScale();
    void collectDrawTime();
    void releaseResources();

    QString m_shader;
    Picture m_picture;
    QPolygonF m_outline;
    double m_scale = 0; // device pixels to one of the widget's
    QTimer m_afterLastDraw;
    std::unique_ptr<Resources> m_gl;
};

} // namespace rangeloom
