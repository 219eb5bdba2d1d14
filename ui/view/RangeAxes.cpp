#include "ui/view/RangeAxes.h"

#include "ui/Theme.h"
#include "ui/view/Scales.h"

#include <QPainter>
#include <QVBoxLayout>

namespace rangeloom {
namespace {

constexpr int leftPx = 48, tickPx = 3;

QString degreesText(double degrees)
{
    return QString::number(degrees, 'g', 5) + "°";
}

// With beams, between the two rows whose elevations enclose it.
double rowOf(const SensorModel& model, double elevationDeg)
{
    if (model.beams.empty())
        return model.height * (model.fovUpDeg - elevationDeg) / (model.fovUpDeg - model.fovDownDeg);
    std::pair above(0.0, model.fovUpDeg);
    for (int row = 0; row <= model.height; ++row) {
        const auto below = row < model.height ? std::pair(row + 0.5, model.beams[row].elevationDeg)
                                              : std::pair(double(row), model.fovDownDeg);
        if (elevationDeg >= below.second && above.second > below.second)
            return above.first + (below.first - above.first) * (above.second - elevationDeg) /
                                     (above.second - below.second);
        above = below;
    }
    return model.height;
}

} // namespace

RangeAxes::RangeAxes(RangeCanvas* canvas) : m_canvas(canvas)
{
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(canvas);
    layout->setSizeConstraint(QLayout::SetNoConstraint); // its margins follow this widget's size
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
    return {leftPx, 4, colourBarWidth + 8, fontMetrics().height() + 6};
}

QSize RangeAxes::minimumSizeHint() const
{
    return m_canvas->minimumSize().grownBy(leastMargins());
}

// A sweep's image is stretched to the pane's height. But no image is made wider than its angles are.
void RangeAxes::placeCanvas()
{
    const SensorModel& model = m_shown.model;
    const QSize room = size().shrunkBy(leastMargins());
    const double trueWidth =
        room.height() * model.spanDeg() / (model.fovUpDeg - model.fovDownDeg) / std::max(1, m_shown.bands);
    const int spare =
        m_shown.bands == 0
            ? 0
            : int(std::max(0.0, room.width() - std::max<double>(trueWidth, m_canvas->minimumWidth())));
    layout()->setContentsMargins(leastMargins() + QMargins(spare / 2, 0, spare / 2, 0));
}

void RangeAxes::resizeEvent(QResizeEvent*)
{
    placeCanvas();
}

void RangeAxes::paintEvent(QPaintEvent*)
{
    if (m_shown.bands == 0)
        return;
    QPainter painter(this);
    painter.setPen(theme::dimText);
    drawAzimuths(painter);
    const auto areaOf = [&](int band) { return m_canvas->areaOf(band).translated(m_canvas->pos()); };
    for (int band = 0; band < m_shown.bands; ++band)
        drawElevations(painter, areaOf(band));
    const auto beside = [](const QRect& area) {
        return QRect(area.right() + 6, area.y(), colourBarWidth, area.height());
    };
    if (!m_shown.title.isEmpty())
        drawColourBar(painter, beside(m_shown.bands > 1 ? areaOf(ScanBand) | areaOf(MapBand) : areaOf(0)),
                      m_shown.image, m_shown.title);
    if (m_shown.bands > 1)
        drawColourBar(painter, beside(areaOf(DifferenceBand)), m_shown.difference, "m");
}

void RangeAxes::drawAzimuths(QPainter& painter) const
{
    const QRect area = m_canvas->geometry();
    const double leftDeg = m_shown.model.azimuthDeg(m_shown.model.width * m_canvas->visible().left()),
                 spanDeg = m_shown.model.spanDeg() * m_canvas->visible().width();
    for (const double tick :
         ticksBetween(leftDeg - spanDeg, leftDeg, area.width() / 60.0, TickSteps::Degrees)) {
        const int x = area.x() + int((leftDeg - tick) / spanDeg * (area.width() - 1));
        painter.drawLine(x, area.bottom() + 1, x, area.bottom() + tickPx);
        painter.drawText(QRect(x - 40, area.bottom() + tickPx + 1, 80, fontMetrics().height()),
                         Qt::AlignHCenter, degreesText(std::remainder(tick, 360) + 0.0));
    }
}

void RangeAxes::drawElevations(QPainter& painter, const QRect& area) const
{
    const SensorModel& model = m_shown.model;
    const double top = m_canvas->visible().top() * model.height,
                 rows = m_canvas->visible().height() * model.height;
    const int line = fontMetrics().height();
    int lastY = area.bottom() + line - (m_shown.bands > 1 ? 4 : 0);
    for (const double tick : ticksBetween(model.elevationDeg(top + rows), model.elevationDeg(top),
                                          area.height() / (1.3 * line), TickSteps::Degrees)) {
        const int y = area.y() + int((rowOf(model, tick) - top) / rows * (area.height() - 1));
        if (lastY - y < line) // uneven beams can crowd the ticks
            continue;
        lastY = y;
        painter.drawLine(area.x() - tickPx, y, area.x() - 1, y);
        painter.drawText(QRect(0, std::max(0, y - line / 2), area.x() - tickPx - 2, line), Qt::AlignRight,
                         degreesText(tick));
    }
}

} // namespace rangeloom
