#include "ui/view/RangeCanvas.h"

#include <QMouseEvent>
#include <QOpenGLShaderProgram>
#include <QPainter>

namespace rangeloom {

RangeCanvas::RangeCanvas() : PictureWidget("range.frag")
{
    setMinimumSize(200, 48);
    setCursor(Qt::CrossCursor);
}

void RangeCanvas::showFrame(const Frame& frame)
{
    m_bands = frame.bands;
    m_bias = frame.imageLegend.bias;
    if (frame.imageIsNew)
        showPicture(frame.image);
}

void RangeCanvas::showPick(const std::optional<Pick>& pick)
{
    const auto marked =
        pick && pick->row >= 0 ? std::optional(QPoint(pick->column, pick->row)) : std::nullopt;
    if (std::exchange(m_marked, marked) != marked)
        update();
}

void RangeCanvas::setColouring(const Colouring& image, const Colouring& difference)
{
    if (image != m_colouring || difference != m_differenceColouring)
        update();
    m_colouring = image;
    m_differenceColouring = difference;
}

void RangeCanvas::showAll()
{
    setVisibleRect({0, 0, 1, 1});
}

void RangeCanvas::setVisibleRect(QRectF visible)
{
    visible.moveTo(std::clamp(visible.x(), 0.0, 1 - visible.width()),
                   std::clamp(visible.y(), 0.0, 1 - visible.height()));
    m_visible = visible;
    update();
    emit visibleChanged();
}

QRect RangeCanvas::areaOf(int band) const
{
    constexpr int gapPx = 6;
    const int each = (height() - gapPx * (m_bands - 1)) / m_bands;
    return {0, band * (each + gapPx), width(), each};
}

int RangeCanvas::bandAt(const QPointF& at) const
{
    return std::clamp(int(at.y() * m_bands / height()), 0, m_bands - 1);
}

QPointF RangeCanvas::inImage(const QPointF& at, int band) const
{
    const QRect area = areaOf(band);
    return m_visible.topLeft() + QPointF(at.x() / area.width() * m_visible.width(),
                                         (at.y() - area.y()) / area.height() * m_visible.height());
}

void RangeCanvas::drawPictures(QOpenGLShaderProgram& program)
{
    const int columns = picture().width, rows = picture().height;
    const QColor empty(emptyColour);
    program.setUniformValue("emptyColour", empty.redF(), empty.greenF(), empty.blueF());
    program.setUniformValue("window", float(m_visible.x() * columns), float(m_visible.y() * rows),
                            float(m_visible.width() * columns), float(m_visible.height() * rows));
    for (int band = 0; band < m_bands; ++band) {
        program.setUniformValue("firstTexel", band * columns * rows);
        drawArea(areaOf(band), band == DifferenceBand ? m_differenceColouring : m_colouring,
                 band == DifferenceBand ? 0 : m_bias);
    }
}

void RangeCanvas::drawOverlay(QPainter& painter)
{
    for (int band = 0; band < m_bands; ++band) {
        const QRect area = areaOf(band);
        if (m_bands > 1)
            drawCard(painter, area, Qt::AlignLeft | Qt::AlignTop,
                     std::array{"scan", "map", "scan − map"}[band]);
        if (!m_marked)
            continue;
        const QPointF place((m_marked->x() + 0.5) / picture().width,
                            (m_marked->y() + 0.5) / picture().height);
        if (m_visible.contains(place)) {
            drawMarker(painter,
                       {(place.x() - m_visible.x()) / m_visible.width() * area.width(),
                        area.y() + (place.y() - m_visible.y()) / m_visible.height() * area.height()});
        }
    }
}

void RangeCanvas::mousePressEvent(QMouseEvent* event)
{
    m_mouseAt = event->position();
}

void RangeCanvas::mouseMoveEvent(QMouseEvent* event)
{
    const QPointF at = event->position(), before = std::exchange(m_mouseAt, at);
    if (event->buttons() != Qt::NoButton)
        return setVisibleRect(m_visible.translated(inImage(before, 0) - inImage(at, 0)));
    const QPointF place = inImage(at + QPointF(0.5, 0.5) / devicePixelRatioF(), bandAt(at));
    emit hovered(PickRequest{bandAt(at), int(std::floor(place.y() * picture().height)),
                             int(place.x() * picture().width)});
}

void RangeCanvas::mouseDoubleClickEvent(QMouseEvent*)
{
    showAll();
}

void RangeCanvas::wheelEvent(QWheelEvent* event)
{
    if (picture().width == 0)
        return;
    // The rows start to zoom only once the pixels have become square on the screen.
    constexpr double fewestColumns = 16;
    const QRect area = areaOf(0);
    const double across = std::clamp(m_visible.width() * std::pow(0.8, event->angleDelta().y() / 120.0),
                                     std::min(1.0, fewestColumns / picture().width), 1.0);
    const double square = double(picture().width) * area.height() / (double(area.width()) * picture().height);
    const double down = std::min(1.0, across * std::max(1.0, square));
    const QPointF about = inImage(event->position(), bandAt(event->position()));
    setVisibleRect({about.x() - (about.x() - m_visible.x()) * across / m_visible.width(),
                    about.y() - (about.y() - m_visible.y()) * down / m_visible.height(), across, down});
}

void RangeCanvas::leaveEvent(QEvent*)
{
    emit hovered(std::nullopt);
}

} // namespace rangeloom
