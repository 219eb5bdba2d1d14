// The range image, or a sequence's three, stretched without smoothing. They zoom and pan together.
#pragma once

#include "ui/view/PictureWidget.h"

namespace rangeloom {

class RangeCanvas : public PictureWidget {
    Q_OBJECT
public:
    RangeCanvas();

    void showFrame(const Frame& frame);
    void showPick(const std::optional<Pick>& pick);
    void setColouring(const Colouring& image, const Colouring& difference);
    void showAll();

    int bands() const { return m_bands; }
    QRect areaOf(int band) const;

    // The part that is shown, where the whole image is the unit square.
    const QRectF& visible() const { return m_visible; }

signals:
    void visibleChanged();
    void hovered(const std::optional<rangeloom::PickRequest>& place);

private:
    void drawPictures(QOpenGLShaderProgram& program) override;
    void drawOverlay(QPainter& painter) override;
    bool hasOverlay() const override { return m_bands > 1 || m_marked; }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void leaveEvent(QEvent* event) override;

    int bandAt(const QPointF& at) const;
    QPointF inImage(const QPointF& at, int band) const;
    void setVisibleRect(QRectF visible);

    int m_bands = 1;
    double m_bias = 0;
    Colouring m_colouring, m_differenceColouring;
    std::optional<QPoint> m_marked;
    QRectF m_visible{0, 0, 1, 1};
    QPointF m_mouseAt;
};

} // namespace rangeloom
