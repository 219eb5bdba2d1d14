#include "ui/tools/SpanSlider.h"

#include "ui/Theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace rangeloom {
namespace {

constexpr double handlePx = 6; // its radius

} // namespace

SpanSlider::SpanSlider()
{
    setFixedHeight(int(2 * handlePx) + 8);
}

void SpanSlider::showShares(const std::array<double, 2>& shares)
{
    const std::array within{std::clamp(shares[0], 0.0, 1.0), std::clamp(shares[1], 0.0, 1.0)};
    if (std::exchange(m_shares, within) != within)
        update();
}

QPointF SpanSlider::placeOf(double share) const
{
    return {handlePx + 1 + share * (width() - 2 * handlePx - 2), height() / 2.0};
}

double SpanSlider::shareAt(const QPointF& at) const
{
    return (at.x() - placeOf(0).x()) / (placeOf(1).x() - placeOf(0).x());
}

void SpanSlider::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::line, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(placeOf(0), placeOf(1));
    painter.setPen(QPen(theme::accent, 4));
    painter.drawLine(placeOf(m_shares[0]), placeOf(m_shares[1]));
    painter.setPen(theme::base);
    painter.setBrush(theme::text);
    for (const double share : m_shares)
        painter.drawEllipse(placeOf(share), handlePx, handlePx);
}

void SpanSlider::mousePressEvent(QMouseEvent* event)
{
    const double share = shareAt(event->position());
    m_held = share > (m_shares[0] + m_shares[1]) / 2;
    m_starts = true;
    const bool isOnHandle = std::abs(placeOf(m_shares[m_held]).x() - event->position().x()) <= handlePx;
    m_grip = isOnHandle ? m_shares[m_held] - share : 0;
    mouseMoveEvent(event);
}

void SpanSlider::mouseMoveEvent(QMouseEvent* event)
{
    constexpr double rounding = 1e-9;
    const double share = std::clamp(shareAt(event->position()) + m_grip, 0.0, 1.0);
    if (std::abs(share - m_shares[m_held]) > rounding)
        emit dragged(m_held, share, std::exchange(m_starts, false));
}

} // namespace rangeloom
