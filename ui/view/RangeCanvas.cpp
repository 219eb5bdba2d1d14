#include "ui/view/RangeCanvas.h"

#include "ui/Theme.h"

#include <QMouseEvent>
#include <QOpenGLShaderProgram>
#include <QPainter>

namespace rangeloom {
namespace {

std::optional<QPoint> pixelOf(const std::optional<Pick>& pick)
{
    return pick && pick->row >= 0 ? std::optional(QPoint(pick->column, pick->row)) : std::nullopt;
}

} // namespace

RangeCanvas::RangeCanvas() : PictureWidget("range.frag")
{
    setMinimumSize(200, 48);
    setCursor(Qt::CrossCursor);
}

void RangeCanvas::showFrame(const Frame& frame)
{
    const bool measured = frame.request.edits.measurements != m_frame.request.edits.measurements;
    m_frame = frame;
    if (frame.imageIsNew || measured)
        showPicture(frame.image);
}

void RangeCanvas::showPick(const std::optional<Pick>& pick)
{
    if (std::exchange(m_marked, pixelOf(pick)) != pixelOf(pick))
        update();
}

void RangeCanvas::showPin(const std::optional<Pick>& pick)
{
    m_pinned = pixelOf(pick);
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

int RangeCanvas::bandAt(const QPointF& at) const
{
    return std::clamp(int(at.y() * bands() / height()), 0, bands() - 1);
}

PickRequest RangeCanvas::placeAt(const QPointF& at) const
{
    const QPointF place = images().toImage(at + QPointF(0.5, 0.5) / devicePixelRatioF(), bandAt(at));
    return {bandAt(at), int(std::floor(place.y() * picture().height)), int(place.x() * picture().width)};
}

// It belongs to the band that it began in, and takes nothing that is out of sight.
Outline RangeCanvas::outlineOf(const QPolygonF& corners) const
{
    const RangeLayout layout = images();
    Outline outline{bandAt(corners.value(0))};
    for (const QPointF& corner : corners) {
        const QPointF place = layout.toImage(corner, *outline.band);
        outline.corners.emplace_back(std::clamp(place.x(), m_visible.left(), m_visible.right()),
                                     std::clamp(place.y(), m_visible.top(), m_visible.bottom()));
    }
    return outline;
}

void RangeCanvas::drawPictures(QOpenGLShaderProgram& program)
{
    const int columns = picture().width, rows = picture().height;
    const QColor empty(emptyColour);
    const QRectF window(m_visible.x() * columns, m_visible.y() * rows, m_visible.width() * columns,
                        m_visible.height() * rows);
    const RangeLayout layout = images();
    const QSizeF screenPx = QSizeF(layout.areaOf(0).size()) * devicePixelRatioF();
    program.setUniformValue("emptyColour", empty.redF(), empty.greenF(), empty.blueF());
    program.setUniformValue("window", float(window.x()), float(window.y()), float(window.width()),
                            float(window.height()));
    program.setUniformValue("cover", float(window.width() / screenPx.width()),
                            float(window.height() / screenPx.height()));
    for (int band = 0; band < bands(); ++band) {
        program.setUniformValue("firstTexel", band * columns * rows);
        drawArea(layout.areaOf(band), band == DifferenceBand
                                          ? Shading{m_differenceColouring}
                                          : shadingOf(m_frame, m_frame.imageLegend, m_colouring));
    }
}

bool RangeCanvas::hasOverlay() const
{
    return bands() > 1 || m_marked || m_pinned || !m_frame.request.edits.measurements.empty();
}

void RangeCanvas::drawOverlay(QPainter& painter)
{
    const RangeLayout layout = images();
    layout.drawBandNames(painter, Ink::onDark());
    layout.drawMeasurements(painter, m_frame, Ink::onDark());
    for (const auto& [pixel, colour] :
         {std::pair(m_pinned, theme::accent), std::pair(m_marked, QColor(Qt::white))}) {
        if (!pixel)
            continue;
        const QPointF place((pixel->x() + 0.5) / picture().width, (pixel->y() + 0.5) / picture().height);
        for (int band = 0; band < bands() && m_visible.contains(place); ++band)
            drawMarker(painter, layout.toArea(place, band), colour);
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
        return setVisibleRect(m_visible.translated(images().toImage(before, 0) - images().toImage(at, 0)));
    emit hovered(placeAt(at));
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
    const QRect area = images().areaOf(0);
    const double across = std::clamp(m_visible.width() * std::pow(0.8, event->angleDelta().y() / 120.0),
                                     std::min(1.0, fewestColumns / picture().width), 1.0);
    const double square = double(picture().width) * area.height() / (double(area.width()) * picture().height);
    const double down = std::min(1.0, across * std::max(1.0, square));
    const QPointF about = images().toImage(event->position(), bandAt(event->position()));
    setVisibleRect({about.x() - (about.x() - m_visible.x()) * across / m_visible.width(),
                    about.y() - (about.y() - m_visible.y()) * down / m_visible.height(), across, down});
}

} // namespace rangeloom
