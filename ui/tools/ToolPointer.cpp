#include "ui/tools/ToolPointer.h"

#include "ui/tools/Tools.h"
#include "ui/view/PictureWidget.h"

#include <QMouseEvent>

namespace rangeloom {

ToolPointer::ToolPointer(Tools& tools, PictureWidget& view) : QObject(&view), m_tools(tools), m_view(view)
{
    view.installEventFilter(this);
}

bool ToolPointer::eventFilter(QObject*, QEvent* event)
{
    const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
    if (!mouse)
        return false;
    if (event->type() == QEvent::MouseMove)
        return m_pressedAt && (mouse->buttons() & Qt::LeftButton) && move(*mouse);
    if (mouse->button() != Qt::LeftButton)
        return false;
    if (event->type() == QEvent::MouseButtonRelease) {
        release(*mouse);
        return false;
    }
    if (event->type() == QEvent::MouseButtonDblClick)
        m_tools.doubleClick();
    m_pressedAt = event->type() == QEvent::MouseButtonPress ? std::optional(mouse->position()) : std::nullopt;
    m_isDragging = false;
    return false;
}

// True if the view is not to see it.
bool ToolPointer::move(const QMouseEvent& event)
{
    constexpr double leastDragPx = 4; // a hand shakes by less while it clicks
    const QPointF from = m_pressedAt.value(), at = event.position();
    if (!m_isDragging && QLineF(from, at).length() < leastDragPx)
        return true;
    const bool starts = !std::exchange(m_isDragging, true);
    if (m_tools.chosen() != Tool::Select)
        return false;
    if (starts || m_outline.isEmpty()) {
        m_outline = {from};
        m_tools.startOutline(event.modifiers());
    }
    if (m_tools.shape() == OutlineShape::Rectangle)
        m_outline = QPolygonF({from, {at.x(), from.y()}, at, {from.x(), at.y()}});
    else
        m_outline << at;
    m_view.showOutline(m_outline);
    m_tools.outline(m_view.outlineOf(m_outline));
    return true;
}

void ToolPointer::release(const QMouseEvent& event)
{
    if (m_pressedAt && !m_isDragging)
        m_tools.click(m_view.placeAt(*m_pressedAt), event.modifiers());
    m_pressedAt.reset();
    m_outline.clear();
    m_view.showOutline({});
}

} // namespace rangeloom
