// Draws texels from the worker's OpenGL buffers through a fragment shader, and times the drawing.
#pragma once

#include "core/Colours.h"
#include "ui/frame/Frame.h"

#include <QOpenGLExtraFunctions>
#include <QOpenGLWidget>
#include <QTimer>

class QOpenGLShaderProgram;

namespace rangeloom {

// A colour map, and the values at its ends.
struct Colouring {
    Colormap colormap = Colormap::Turbo;
    ColourLimits limits = {};

    bool operator==(const Colouring&) const = default;
};

class PictureWidget : public QOpenGLWidget, protected QOpenGLExtraFunctions {
    Q_OBJECT
public:
    explicit PictureWidget(QString shader);
    ~PictureWidget() override;

signals:
    void drawTimed(double ms);
    void failed(const QString& message);

protected:
    virtual void drawPictures(QOpenGLShaderProgram& program) = 0;
    virtual void drawOverlay(QPainter& painter) = 0;
    virtual bool hasOverlay() const { return true; } // starting a painter is not free

    void showPicture(const Picture& picture);
    const Picture& picture() const { return m_picture; }

    // For drawPictures(): fills an area of the widget. `bias` is the Legend's.
    void drawArea(const QRect& area, const Colouring& colouring, double bias);

    static void drawMarker(QPainter& painter, const QPointF& at);
    static void drawCard(QPainter& painter, const QRect& within, Qt::Alignment corner, const QString& text);

private:
    struct Resources;

    void initializeGL() override;
    void paintGL() override;
    void collectDrawTime();
    void releaseResources();

    QString m_shader;
    Picture m_picture;
    QTimer m_afterLastDraw;
    std::unique_ptr<Resources> m_gl;
};

} // namespace rangeloom
