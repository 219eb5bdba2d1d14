#include "ui/view/Overlays.h"

#include "ui/Text.h"
#include "ui/Theme.h"

#include <QPainter>

#include <glm/common.hpp>

namespace rangeloom {
namespace {

constexpr int cardPaddingPx = 5;

void fillCard(QPainter& painter, const QRect& area, const Ink& ink)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink.card);
    painter.drawRoundedRect(area, 3, 3);
}

// The part of a line that lies in front of the camera.
std::optional<QLineF> lineInView(const CameraView& view, glm::dvec3 from, glm::dvec3 to)
{
    if (view.depthOf(from) > view.depthOf(to))
        std::swap(from, to);
    const double nearM = 0.02 * glm::distance(from, to), fromM = view.depthOf(from), toM = view.depthOf(to);
    if (fromM < nearM && toM > nearM)
        from = glm::mix(from, to, (nearM - fromM) / (toM - fromM));
    const auto start = view.project(from), end = view.project(to);
    return start && end ? std::optional(QLineF(*start, *end)) : std::nullopt;
}

} // namespace

Ink Ink::onDark()
{
    return {theme::base, theme::text,         theme::dimText,
            theme::card, QColor(emptyColour), QColor(LiveRequest().scanColour)};
}

Ink Ink::onLight()
{
    return {Qt::white,          {0x1a, 0x1d, 0x24}, {0x3a, 0x40, 0x4c}, {0xff, 0xff, 0xff, 0xe0},
            {0xec, 0xee, 0xf2}, {0x30, 0x34, 0x3c}};
}

void drawMarker(QPainter& painter, const QPointF& at, const QColor& colour)
{
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(Qt::black, 4), QPen(colour, 2)}) {
        painter.setPen(pen);
        painter.drawEllipse(at, 7, 7);
    }
}

void drawCard(QPainter& painter, const QRect& within, Qt::Alignment corner, const QString& text,
              const Ink& ink)
{
    const QRect box = painter.boundingRect(within.adjusted(10, 6, -10, -6), int(corner), text);
    fillCard(painter, box.adjusted(-6, -2, 6, 2), ink);
    painter.setPen(ink.text);
    painter.drawText(box, Qt::AlignLeft | Qt::TextDontClip, text);
}

std::vector<KeyEntry> keyOf(const LiveFrame& frame, const Legend& legend)
{
    std::vector<KeyEntry> key = legend.key;
    if (frame.removedPoints > 0 && !frame.request.hideRemoved)
        key.push_back({"removed", removedColour});
    return key;
}

LegendCard::LegendCard(const Legend& legend, const Colouring& colouring, std::vector<KeyEntry> key,
                       const QFontMetrics& font, int mostHeight, int barHeight)
    : m_title(channelTitle(legend.channel)), m_colouring(colouring), m_key(std::move(key)),
      m_barHeight(legend.ownColours ? 0 : std::min(barHeight, mostHeight - 2 * cardPaddingPx)),
      m_line(font.height() + 1)
{
    const int longestPx = 24 * font.averageCharWidth(), entries = int(m_key.size());
    for (KeyEntry& entry : m_key) {
        entry.name = font.elidedText(qt(printable(entry.name)), Qt::ElideMiddle, longestPx).toStdString();
        m_columnWidth =
            std::max(m_columnWidth, m_line + font.horizontalAdvance(qt(entry.name)) + cardPaddingPx);
    }
    const int mostRows = std::max(1, (mostHeight - 2 * cardPaddingPx - m_barHeight) / m_line);
    const int columns = (entries + mostRows - 1) / mostRows;
    m_rows = columns > 0 ? (entries + columns - 1) / columns : 0;
    if (m_barHeight > 0 || columns > 0)
        m_size = QSize(std::max(columns * m_columnWidth, m_barHeight > 0 ? colourBarWidth : 0),
                       m_barHeight + m_rows * m_line) +
                 2 * QSize(cardPaddingPx, cardPaddingPx);
}

void LegendCard::draw(QPainter& painter, const QPoint& topLeft, const Ink& ink) const
{
    if (m_size.isEmpty())
        return;
    fillCard(painter, {topLeft, m_size}, ink);
    const QPoint first = topLeft + QPoint(cardPaddingPx, cardPaddingPx);
    painter.setPen(ink.dimText);
    if (m_barHeight > 0)
        drawColourBar(painter, {first, QSize(colourBarWidth, m_barHeight)}, m_colouring, m_title);
    for (int i = 0; i < std::ssize(m_key); ++i) {
        const QRect cell(first + QPoint(i / m_rows * m_columnWidth, m_barHeight + i % m_rows * m_line),
                         QSize(m_columnWidth, m_line));
        painter.setPen(QPen(ink.dimText, 0.5));
        painter.setBrush(QColor(m_key[i].colour));
        painter.drawRect(cell.x() + 1, cell.y() + 3, m_line - 7, m_line - 7);
        painter.setPen(ink.text);
        painter.drawText(cell.adjusted(m_line, 0, 0, 0), Qt::AlignVCenter | Qt::TextDontClip,
                         qt(m_key[i].name));
    }
}

void drawMeasurements(QPainter& painter, const std::vector<Measurement>& measurements, const PlaceOf& placeOf,
                      const QRect& within, const Ink& ink)
{
    std::vector<std::pair<QRect, QString>> labels;
    for (const Measurement& each : measurements) {
        const auto from = placeOf(each.from), to = placeOf(each.to);
        if (!from || !to)
            continue;
        for (const QPen& pen : {QPen(ink.paper, 4), QPen(ink.text, 2)}) {
            painter.setPen(pen);
            painter.setBrush(pen.color());
            painter.drawLine(*from, *to);
            painter.drawEllipse(*from, 3, 3);
            painter.drawEllipse(*to, 3, 3);
        }
        // Above the line's middle, or below it at the top edge; and further off while another is in the way.
        const QPoint middle = ((*from + *to) / 2).toPoint();
        const QString text = qtFormat("{:.3f} m", each.distanceM());
        const int line = painter.fontMetrics().height() + 4,
                  step = middle.y() - 2 * line < within.top() ? line : -line;
        QRect box(0, 0, painter.fontMetrics().horizontalAdvance(text) + 12, line);
        box.moveCenter(middle + QPoint(0, step));
        while (std::ranges::any_of(labels, [&](const auto& other) { return other.first.intersects(box); }))
            box.translate(0, step);
        labels.emplace_back(box, text);
    }
    for (const auto& [box, text] : labels)
        drawCard(painter, box, Qt::AlignCenter, text, ink);
}

void drawTrajectory(QPainter& painter, const CameraView& view, const LiveRequest& request)
{
    if (!request.document->comparesScans())
        return;
    const std::vector<Pose> poses = editedPoses(*request.document->sequence, request.edits.poses);
    const size_t step = poses.size() / 2000 + 1;
    QVector<QLineF> lines;
    for (size_t i = step; i < poses.size(); i += step) {
        if (const auto line = lineInView(view, positionOf(poses[i - step]), positionOf(poses[i])))
            lines << *line;
    }
    painter.setPen(QPen(theme::series[1], 2));
    painter.drawLines(lines);
}

void drawClipBox(QPainter& painter, const CameraView& view, const ClipBox& clip, const Box& bounds)
{
    const glm::dvec3 low = glm::clamp(toGlm(clip.low), bounds.low, bounds.high),
                     high = glm::clamp(toGlm(clip.high), bounds.low, bounds.high);
    const auto cornerAt = [&](int corner) {
        return glm::mix(low, high, glm::bvec3(corner & 1, corner & 2, corner & 4));
    };
    painter.setPen(QPen(theme::accent, 1));
    for (int corner = 0; corner < 8; ++corner) {
        for (const int along : {1, 2, 4}) {
            if (const auto line = corner & along
                                      ? std::nullopt
                                      : lineInView(view, cornerAt(corner), cornerAt(corner | along)))
                painter.drawLine(*line);
        }
    }
}

void drawWorldAxes(QPainter& painter, const CameraView& view, const QPoint& bottomLeft, const Ink& ink)
{
    constexpr int lengthPx = 28, reachPx = lengthPx + 18;
    constexpr std::array<QColor, 3> colours{{{0xe0, 0x3c, 0x3c}, {0x2c, 0xa8, 0x48}, {0x3c, 0x82, 0xf0}}};
    const QPointF centre = bottomLeft + QPoint(reachPx, -reachPx);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink.card);
    painter.drawEllipse(centre, reachPx, reachPx);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 seen = glm::dmat3(1.0)[axis] * rotationOf(view.pose);
        const QPointF along(-seen.y, -seen.z);
        painter.setPen(QPen(colours[axis], 2, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(centre, centre + lengthPx * along);
        if (const double length = std::hypot(seen.y, seen.z); length > 0.1) // else it points at the viewer
            painter.drawText(
                QRectF(centre + along * (lengthPx + 9 / length) - QPointF(10, 11), QSizeF(20, 20)),
                Qt::AlignCenter, QString("xyz"[axis]));
    }
}

void drawScaleBar(QPainter& painter, double pixelsPerM, const QPoint& bottomRight, const Ink& ink)
{
    constexpr double mostPx = 180;
    constexpr int tickPx = 4;
    const double mostM = mostPx / pixelsPerM, decade = std::pow(10, std::floor(std::log10(mostM)));
    const double lengthM = decade * (mostM >= 5 * decade ? 5 : mostM >= 2 * decade ? 2 : 1);
    const QString text = qtFormat("{:g} m at the centre", lengthM); // a perspective view has no one scale
    const double lengthPx = lengthM * pixelsPerM;
    QRect card(0, 0,
               int(std::max<double>(lengthPx, painter.fontMetrics().horizontalAdvance(text))) +
                   4 * cardPaddingPx,
               painter.fontMetrics().height() + 2 * tickPx + 2 * cardPaddingPx);
    card.moveBottomRight(bottomRight);
    fillCard(painter, card, ink);
    const QPointF middle(QRectF(card).center().x(), card.bottom() - cardPaddingPx - tickPx),
        half(lengthPx / 2, 0), tick(0, tickPx);
    painter.setPen(QPen(ink.text, 1.5, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines({QLineF(middle - half, middle + half),
                       QLineF(middle - half - tick, middle - half + tick),
                       QLineF(middle + half - tick, middle + half + tick)});
    painter.drawText(card.adjusted(0, 2, 0, 0), Qt::AlignHCenter | Qt::AlignTop, text);
}

} // namespace rangeloom
