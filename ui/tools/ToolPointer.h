// Takes the clicks of a view, and its drags while points are being selected, to the Tools. All else is left
// to the view.
#pragma once

#include <QObject>
#include <QPolygonF>

#include <optional>

class QMouseEvent;

namespace rangeloom {

class PictureWidget;
class Tools;

class ToolPointer : public QObject {
public:
    ToolPointer(Tools& tools, PictureWidget& view); // the view owns it

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool move(const QMouseEvent& event);
    void release(const QMouseEvent& event);

    Tools& m_tools;
    PictureWidget& m_view;
    std::optional<QPointF> m_pressedAt; // with the left button
    bool m_isDragging = false;
    QPolygonF m_outline;
};

} // namespace rangeloom
