#include "ui/view/RangeAxes.h"

#include "ui/Theme.h"

#include <QPainter>

namespace rangeloom {

RangeAxes::RangeAxes(RangeCanvas* canvas) : m_canvas(canvas)
{
    canvas->setParent(this);
    placeCanvas();
    connect(canvas, &RangeCanvas::visibleChanged, this, [this] { update(); });
}

void RangeAxes::show(const Frame& frame, const Colouring& image, const Colouring& difference)
{
    const Shown shown{frame.plan.model, frame.bands,
                      frame.imageLegend.ownColours ? "" : channelTitle(frame.imageLegend.channel), image,
                      difference};
    if (std::exchange(m_shown, shown) != shown) {
        placeCanvas();
        update();
    }
}

QMargins RangeAxes::leastMargins() const
{
    QMargins margins = RangeLayout::axesMargins(fontMetrics());
    margins.setRight(RangeLayout::colourBarMargin);
    return margins;
}

QSize RangeAxes::minimumSizeHint() const
{
    return m_canvas->minimumSize().grownBy(leastMargins());
}

void RangeAxes::placeCanvas()
{
    const RangeLayout room{m_shown.model, m_shown.bands, {}, rect().marginsRemoved(leastMargins())};
    const int spare =
        m_shown.bands == 0 ? 0 : room.withTrueWidth(m_canvas->minimumWidth()).x() - room.area.x();
    // A layout would move it only after the axes have been drawn around its old place.
    m_canvas->setGeometry(room.area.adjusted(spare, 0, -spare, 0));
}

void RangeAxes::resizeEvent(QResizeEvent*)
{
    placeCanvas();
}

void RangeAxes::paintEvent(QPaintEvent*)
{
    if (m_shown.bands == 0)
        return;
    const RangeLayout images{m_shown.model, m_shown.bands, m_canvas->visible(), m_canvas->geometry()};
    QPainter painter(this);
    painter.setPen(theme::dimText);
    images.drawAxes(painter);
    images.drawColourBars(painter, m_shown.title, m_shown.image, m_shown.difference);
}

} // namespace rangeloom
