// The range image, or a sequence's three. They zoom and pan together.
#pragma once

#include "ui/view/PictureWidget.h"
#include "ui/view/RangeLayout.h"

namespace rangeloom {

class RangeCanvas : public PictureWidget {
    Q_OBJECT
public:
    RangeCanvas();

    void showFrame(const Frame& frame);
    void showPick(const std::optional<Pick>& pick);
    void showPin(const std::optional<Pick>& pick);
    void setColouring(const Colouring& image, const Colouring& difference);
    void showAll();

    int bands() const { return m_frame.bands; }
    RangeLayout images() const { return {m_frame.plan.model, m_frame.bands, m_visible, rect()}; }

    PickRequest placeAt(const QPointF& at) const override;
    Outline outlineOf(const QPolygonF& corners) const override;

    // The part that is shown, where the whole image is the unit square.
    const QRectF& visible() const { return m_visible; }

signals:
    void visibleChanged();

private:
    void drawPictures(QOpenGLShaderProgram& program) override;
    void drawOverlay(QPainter& painter) override;
    bool hasOverlay() const override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    int bandAt(const QPointF& at) const;
    void setVisibleRect(QRectF visible);

    LiveFrame m_frame;
    Colouring m_colouring, m_differenceColouring;
    std::optional<QPoint> m_marked, m_pinned;
    QRectF m_visible{0, 0, 1, 1};
    QPointF m_mouseAt;
};

} // namespace rangeloom
